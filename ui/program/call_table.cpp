#include "ui/program/call_table.hpp"

#include "core/array/words.hpp"
#include "ui/look/icons.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

void CallTable::clear() {
  beginResetModel();
  calls_.clear();
  sites_.clear();
  callers_.clear();
  rows_ = 0;
  endResetModel();
}

void CallTable::take(const std::vector<QJsonArray>& lines) {
  for (const QJsonArray& line : lines) {
    if (line[0] == "start") clear();
    if (line[0] == "site") sites_.push_back({line[1].toString(), line[2].toString(), line[3].toString()});
    if (line[0] != "call" || line[5].toInt() >= std::ssize(sites_)) continue;
    add({line[1].toInteger(), from_name<Verdict>(line[2].toString().toStdString()),
         line[3].toDouble(NAN) / line[4].toDouble(NAN), line[5].toInt(), line[6].toInt()});
  }
  if (isGrouped_ && rows_ > 0) Q_EMIT dataChanged(index(0, 0), index(rows_ - 1, columnCount() - 1));
  if (rowsThereAre() == rows_) return;
  beginInsertRows({}, rows_, rowsThereAre() - 1);
  rows_ = rowsThereAre();
  endInsertRows();
}

void CallTable::add(const Call& call) {
  Site& site = sites_.at(call.site);
  if (site.calls++ == 0) callers_.push_back(call.site);
  if (site.calls == 1 || call.verdict > calls_[site.worst].verdict) site.worst = calls_.size();
  calls_.push_back(call);
}

int CallTable::settle(Index number, Verdict verdict) {
  const auto call = std::ranges::find(calls_, number, &Call::number);
  if (call == calls_.end()) return -1;
  call->verdict = std::max(call->verdict, verdict);
  sites_[call->site].worst = call - calls_.begin();
  const auto row = static_cast<int>(isGrouped_ ? std::ranges::find(callers_, call->site) - callers_.begin()
                                               : call - calls_.begin());
  Q_EMIT dataChanged(index(row, 0), index(row, columnCount() - 1));
  return row;
}

void CallTable::setGrouped(bool bySite) {
  beginResetModel();
  isGrouped_ = bySite;
  rows_ = rowsThereAre();
  endResetModel();
}

QVariant CallTable::data(const QModelIndex& index, int role) const {
  const Call& call = callAt(index.row());
  const Site& site = sites_[call.site];
  if (role == Qt::DecorationRole && index.column() == 0) return verdictIcon(call.verdict);
  if (role == Qt::ToolTipRole || role == Qt::AccessibleDescriptionRole) {
    const QString figure = std::isfinite(call.ratio) ? ", " + shareOfLimit(call.ratio).toLower() : "";
    return tooltip(
        tr("Call %1, %2 at %3: %4%5")
            .arg(QString::number(call.number), site.function, site.place, qs(name_of(call.verdict)), figure));
  }
  if (role != Qt::DisplayRole) return {};
  if (index.column() == 0) return QString::number(isGrouped_ ? site.calls : call.number);
  return index.column() == 1 ? site.place.section(", ", 0, 0)
                             : site.function.section(' ', 0, 0).section('.', -1);
}

QVariant CallTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
  return std::array{isGrouped_ ? tr("Calls") : tr("Call"), tr("Called at"), tr("Function")}.at(section);
}

}  // namespace fftscope::ui
