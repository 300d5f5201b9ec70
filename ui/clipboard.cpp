#include "ui/clipboard.hpp"

#include <fmt/format.h>
#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QRegularExpression>

#include "core/array/error.hpp"
#include "core/system/output_file.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr Index mostCopied = Index{1} << 14U;

/// Rows of numbers, as a spreadsheet and NumPy's loadtxt take them.
QString tableOf(const Array& values) {
  std::string text;
  for (Index i = 0; i < values.size(); ++i) {
    const Complex value = values[i];
    text += values.is_complex() ? fmt::format("{}{:+}j", value.real(), value.imag())
                                : fmt::format("{}", value.real());
    text += (i + 1) % values.shape().back() == 0 ? '\n' : '\t';
  }
  return qs(text);
}

}  // namespace

void Clipboard::copy(Workspace& workspace, const QImage& picture) {
  const Scene& scene = *workspace.scene();
  const Tile& tile = workspace.viewSettings().activeTile(scene);
  const Array& values = scene.values(tile);
  const bool hasValues = tile.row != Row::difference && values.rank() <= 2 && values.size() <= mostCopied;
  auto* data = new QMimeData;
  data->setImageData(picture);
  if (hasValues) data->setText(tableOf(values));
  QApplication::clipboard()->setMimeData(data);
  Q_EMIT workspace.told(hasValues ? QObject::tr("Copied the picture, and its values as text")
                                  : QObject::tr("Copied the picture. File ▸ Export saves its values."));
}

std::string Clipboard::freshPath(std::string_view extension) try {
  if (!folder_) folder_.emplace();
  return folder_->root() / fmt::format("pasted-{}{}", ++pasted_, extension);
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(std::string("There is no room for what was pasted: ") + error.what());
}

void Clipboard::paste(Opener& opener) {
  const QMimeData* data = QApplication::clipboard()->mimeData();
  if (data == nullptr || (!data->hasUrls() && !data->hasText() && !data->hasImage()))
    throw InputError("The clipboard holds no file, picture or numbers.");
  if (const QStringList paths = localFilesIn(*data); !paths.empty()) return opener.openFiles(paths);
  // A browser gives a picture's address with it, and a spreadsheet a picture of its numbers.
  static const QRegularExpression numbers(R"(^[\s\[(]*[-+.\d])");
  const bool isPicture = data->hasImage() && !numbers.match(data->text()).hasMatch();
  const std::string path = freshPath(isPicture ? ".png" : ".txt");
  if (!isPicture) {
    write_file(path, data->text().toStdString());
  } else if (!data->imageData().value<QImage>().save(qs(path), "PNG", 100)) {
    throw InputError("The pasted picture cannot be stored: check that the temporary folder has room.");
  }
  opener.openFiles({qs(path)});
}

}  // namespace fftscope::ui
