// Everything that a device engine computes beside its FFTs, in the C that CUDA and OpenCL share. Each
// includes this file once for each precision, after kernel_arguments.h, and first defines:
//   Real, Pair            a number, and a complex one with parts x and y
//   KERNEL, FUNCTION      what starts a kernel, and a function that kernels call
//   GLOBAL, RESTRICT      what marks a pointer into the device's memory, and one that nothing else aliases
//   FIRST_ITEM, STRIDE    this thread's number, and that of all threads
// Any number of threads does all of a kernel's work. Sizes are counted in elements.

FUNCTION Pair pair_of(Real re, Real im) {
  Pair pair;
  pair.x = re;
  pair.y = im;
  return pair;
}

/// A result of `axis.from` or more stands for a zero.
FUNCTION Index source_of(struct CopiedAxis axis, Index target) {
  const Index period = axis.from > axis.to ? axis.from : axis.to;
  const Index position = target + axis.offset;
  return position < period ? position : position - period;
}

/// A team of threads copies a segment, so that the arithmetic of its row is shared by many elements.
FUNCTION void gather(GLOBAL const Real* RESTRICT from, GLOBAL Real* RESTRICT to, struct GatherArguments copy,
                     Real scale, bool is_from_complex, bool is_to_complex) {
  for (Index piece = FIRST_ITEM / team_size; piece < copy.target_rows * copy.segments;
       piece += STRIDE / team_size) {
    const Index row = piece / copy.segments;
    const Index line = source_of(copy.y, row % copy.y.to);
    const Index plane = source_of(copy.z, row / copy.y.to % copy.z.to);
    const bool has_source = line < copy.y.from && plane < copy.z.from;
    const Index source =
        ((row / copy.y.to / copy.z.to * copy.z.from + plane) * copy.y.from + line) * copy.from_pitch;
    const Index begin = piece % copy.segments * segment_length;
    const Index end = begin + segment_length < copy.to_pitch ? begin + segment_length : copy.to_pitch;
#pragma unroll 8
    for (Index x = begin + FIRST_ITEM % team_size; x < end; x += team_size) {
      const Index column = source_of(copy.x, x);
      Pair value = pair_of(0, 0);
      if (has_source && x < copy.x.to && column < copy.x.from)
        value =
            is_from_complex ? ((GLOBAL const Pair*)from)[source + column] : pair_of(from[source + column], 0);
      if (is_to_complex) {
        ((GLOBAL Pair*)to)[row * copy.to_pitch + x] =
            pair_of(value.x * scale, is_from_complex ? value.y * scale : 0);
      } else {
        to[row * copy.to_pitch + x] = value.x * scale;
      }
    }
  }
}

KERNEL void gather_real(GLOBAL const Real* RESTRICT from, GLOBAL Real* RESTRICT to,
                        struct GatherArguments copy, Real scale) {
  gather(from, to, copy, scale, false, false);
}

KERNEL void gather_real_to_complex(GLOBAL const Real* RESTRICT from, GLOBAL Real* RESTRICT to,
                                   struct GatherArguments copy, Real scale) {
  gather(from, to, copy, scale, false, true);
}

KERNEL void gather_complex_to_real(GLOBAL const Real* RESTRICT from, GLOBAL Real* RESTRICT to,
                                   struct GatherArguments copy, Real scale) {
  gather(from, to, copy, scale, true, false);
}

KERNEL void gather_complex(GLOBAL const Real* RESTRICT from, GLOBAL Real* RESTRICT to,
                           struct GatherArguments copy, Real scale) {
  gather(from, to, copy, scale, true, true);
}

/// The factor starts again after `period`.
KERNEL void multiply(GLOBAL Pair* RESTRICT data, GLOBAL const Pair* RESTRICT factor, Index count,
                     Index period, Real scale) {
#pragma unroll 4
  for (Index i = FIRST_ITEM; i < count; i += STRIDE) {
    const Pair a = data[i];
    const Pair b = factor[i < period ? i : i % period];
    data[i] = pair_of((a.x * b.x - a.y * b.y) * scale, (a.x * b.y + a.y * b.x) * scale);
  }
}

KERNEL void combine(GLOBAL Real* RESTRICT data, GLOBAL const Real* RESTRICT operand, Index count,
                    Index period, Index how) {
#pragma unroll 4
  for (Index i = FIRST_ITEM; i < count; i += STRIDE) {
    const Real a = data[i];
    const Real b = operand[i < period ? i : i % period];
    if (how == combine_by_maximum) {
      data[i] = a < b ? b : a;
    } else {
      data[i] = how == combine_by_sum ? a + b : (how == combine_by_product ? a * b : (a == 0 ? 0 : b / a));
    }
  }
}

/// Kahan's summation, as on the host.
struct CompensatedSum {
  Pair sum, excess;
};

FUNCTION struct CompensatedSum plus(struct CompensatedSum before, Pair value, Real weight) {
  const Pair term = pair_of(value.x * weight - before.excess.x, value.y * weight - before.excess.y);
  struct CompensatedSum after;
  after.sum = pair_of(before.sum.x + term.x, before.sum.y + term.y);
  after.excess = pair_of((after.sum.x - before.sum.x) - term.x, (after.sum.y - before.sum.y) - term.y);
  return after;
}

/// Wraps a position that is less than one period outside the grid.
FUNCTION Index inside(struct GridAxis axis, Index position) {
  return position < 0 ? position + axis.length : (position < axis.length ? position : position - axis.length);
}

FUNCTION Index row_at(struct ResampleArguments grid, Index plane, Index line) {
  return (inside(grid.z, plane) * grid.y.length + inside(grid.y, line)) * grid.x.length;
}

/// Each stencil has four `corners`, as in StencilCorner: its sample, and then z, y and x.
KERNEL void resample_to_samples(GLOBAL const Pair* RESTRICT from, GLOBAL Pair* RESTRICT to,
                                struct ResampleArguments grid, GLOBAL const int* corners,
                                GLOBAL const Real* weights) {
  for (Index i = FIRST_ITEM; i < grid.batch * grid.samples; i += STRIDE) {
    const Index member = i / grid.samples;
    const Index stencil = member / grid.members_per_frame * grid.samples + i % grid.samples;
    GLOBAL const int* corner = corners + 4 * stencil;
    GLOBAL const Real* own = weights + stencil * (grid.z.width + grid.y.width + grid.x.width);
    struct CompensatedSum total = {pair_of(0, 0), pair_of(0, 0)};
    for (Index dz = 0; dz < grid.z.width; ++dz) {
      for (Index dy = 0; dy < grid.y.width; ++dy) {
        GLOBAL const Pair* row = from + member * grid.cells + row_at(grid, corner[1] + dz, corner[2] + dy);
        for (Index dx = 0; dx < grid.x.width; ++dx)
          total = plus(total, row[inside(grid.x, corner[3] + dx)],
                       own[dz] * own[grid.z.width + dy] * own[grid.z.width + grid.y.width + dx]);
      }
    }
    to[member * grid.samples + corner[0]] = total.sum;
  }
}

KERNEL void resample_to_grid(GLOBAL const Pair* RESTRICT from, GLOBAL Pair* RESTRICT to,
                             struct ResampleArguments grid, GLOBAL const int* corners,
                             GLOBAL const Real* weights, GLOBAL const int* starts) {
  for (Index i = FIRST_ITEM; i < grid.batch * grid.cells; i += STRIDE) {
    const Index member = i / grid.cells;
    const Index column = i % grid.x.length;
    const Index line = i / grid.x.length % grid.y.length;
    const Index plane = i / grid.x.length / grid.y.length % grid.z.length;
    const Index leftmost = column - grid.x.width + 1;
    struct CompensatedSum total = {pair_of(0, 0), pair_of(0, 0)};
    for (Index dz = 0; dz < grid.z.width; ++dz) {
      for (Index dy = 0; dy < grid.y.width; ++dy) {
        GLOBAL const int* row =
            starts + member / grid.members_per_frame * grid.cells + row_at(grid, plane - dz, line - dy);
        // Near the left edge, the stencils that wrap round from the right come first.
        for (int wraps = leftmost < 0; wraps >= 0; --wraps) {
          const Index end = row[wraps ? grid.x.length : column + 1];
          for (Index stencil = row[wraps ? leftmost + grid.x.length : (leftmost < 0 ? 0 : leftmost)];
               stencil < end; ++stencil) {
            GLOBAL const Real* own = weights + stencil * (grid.z.width + grid.y.width + grid.x.width);
            const Index dx = inside(grid.x, column - corners[4 * stencil + 3]);
            total = plus(total, from[member * grid.samples + corners[4 * stencil]],
                         own[dz] * own[grid.z.width + dy] * own[grid.z.width + grid.y.width + dx]);
          }
        }
      }
    }
    to[i] = total.sum;
  }
}
