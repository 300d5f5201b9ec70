#include "ui/model/readout.hpp"

#include "ui/figure/rulers.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// "x 12 (4.8 mm)".
QString coordinateOf(const PictureAxis& axis, Index sample) {
  QString text = QString("%1 %2").arg(qs(axis.label.name)).arg(axis.number(sample));
  if (!axis.label.spacing || axis.label.unit.empty()) return text;
  return QString("%1 (%2 %3)")
      .arg(text, qs(format_number(*axis.label.spacing * axis.number(sample), 4)), unitText(axis.label));
}

}  // namespace

Readout readoutOf(const Scene& scene, const ViewSettings& viewSettings, int digits) {
  if (scene.tiles.empty() || !viewSettings.cursor) return {};
  const Tile& tile = viewSettings.activeTile(scene);
  const PictureMap& map = tile.map;
  const Column& column = scene.columns[tile.column];
  const Frame& frame = column.frame;
  const Cursor& cursor = *viewSettings.cursor;
  if (cursor.row >= frame.height() || cursor.column >= frame.width()) return {};
  const auto inData = map.position_at(cursor.row, cursor.column);
  if (!inData) return {};

  const Shape position = frame.position(column.slice, cursor.row, cursor.column);
  const Subject& subject = column.subject;
  const Frame::Element element = frame.element_at(position);
  Readout readout{{coordinateOf(map.columns, cursor.column)}};
  if (map.rows.axis >= 0) readout.place << coordinateOf(map.rows, cursor.row);
  if (map.montage.axis >= 0)
    readout.place << coordinateOf(map.montage, map.montage.position((*inData)[map.montage.axis]));
  if (scene.comparison)
    readout.place << (element.mirrored ? QObject::tr("mirrors ") : "") +
                         qs(format_position(unravel(element.flat, subject.a.shape())));

  const auto add = [&](const QString& name, const std::string& value) {
    readout.values.emplace_back(name, qs(value));
  };
  const Complex a = frame.value_at(subject.a, position);
  if (column.component == Component::colour && !scene.comparison) {
    const std::array names{QObject::tr("red"), QObject::tr("green"), QObject::tr("blue")};
    for (std::size_t channel = 0; channel < column.a.size(); ++channel)
      add(names.at(channel),
          format_number(column.a[channel].at(cursor.row, cursor.column) * column.values.unit, digits));
  } else {
    add(subject.has_difference() ? "A" : QObject::tr("value"), format_complex(a, digits));
  }
  if (subject.has_difference()) {
    const Complex b = frame.value_at(subject.b, position);
    add("B", format_complex(b, digits));
    add("|B − A|", format_number(modulus(b - a)));
    if (const double limit = subject.limit_at ? subject.limit_at(element.flat) : NAN; std::isfinite(limit))
      add(QObject::tr("limit"), format_number(limit));
  } else if (subject.a.is_complex()) {
    add(QObject::tr("magnitude"), format_number(modulus(a), 5));
    add(QObject::tr("phase"), format_number(std::arg(a), 3) + " rad");
  }
  return readout;
}

}  // namespace fftscope::ui
