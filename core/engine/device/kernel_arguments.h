// What the kernels in kernels.h take by value. It is C that the host, CUDA and OpenCL all read, and lay out
// alike because every field has 64 bits. Whoever includes it defines `Index` as such an integer.

/// As GatherAxis.
struct CopiedAxis {
  Index from, to, offset;
};

/// As Gather. Each row is copied in `segments` pieces of at most `segment_length`, and each piece by
/// `team_size` threads.
struct GatherArguments {
  struct CopiedAxis z, y, x;
  Index target_rows, from_pitch, to_pitch, segments;
};
enum { segment_length = 1024, team_size = 32 };

/// As StencilAxis.
struct GridAxis {
  Index length, width;
};

/// As StencilView, for a batch.
struct ResampleArguments {
  struct GridAxis z, y, x;
  Index batch, members_per_frame, samples, cells;
};

/// As Combination.
enum { combine_by_sum, combine_by_product, combine_by_quotient, combine_by_maximum };
