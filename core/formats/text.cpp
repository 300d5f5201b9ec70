#include "core/formats/formats.hpp"
#include "core/formats/text_table.hpp"

namespace fftscope {

Array read_text(const InputFile& file, const Source& source) {
  const std::string text = file.text();
  if (text.starts_with("%%MatrixMarket"))
    file.refuse("is a Matrix Market file, which fftscope does not read: save the full matrix as .npy");
  const std::vector<TextLine> lines = lines_of(file, text);
  if (is_octave_text(lines)) return read_octave_text(file, source, lines);

  char mark = source.decimal == DecimalMark::comma ? ',' : '.';
  if (source.decimal == DecimalMark::unknown) mark = decimal_mark(file, lines);
  const TextTable table = read_table(file, lines, mark, source.shape ? RowWidths::any : RowWidths::equal);
  return table.labels.empty() ? array_of_columns(file, source, table) : labelled_array(file, source, table);
}

}  // namespace fftscope
