#pragma once

#include <QAbstractTableModel>
#include <QJsonArray>

#include "core/array/shape.hpp"
#include "core/verdict/rule.hpp"

namespace fftscope::ui {

/// The calls of a program as they are judged, or one row for each place that makes them.
class CallTable : public QAbstractTableModel {
  Q_OBJECT

 public:
  struct Site {
    /// With the size of its transform.
    QString function;
    /// "solver.cu:88, in step".
    QString place;
    /// The path of the source file; empty if it is not known.
    QString path;
    Index calls = 0;
    /// The index of its first call that has its worst verdict.
    std::size_t worst = 0;
  };
  struct Call {
    Index number = 0;
    Verdict verdict = Verdict::inconclusive;
    /// Its error divided by its limit.
    double ratio = 0;
    int site = 0;
    /// In lockstep, the site of the other program's call; otherwise -1.
    int partner = -1;
  };

  void clear();
  /// Takes lines of the feed that app/cli/call_feed.hpp describes.
  void take(const std::vector<QJsonArray>& lines);
  /// Makes a call's verdict at least `verdict`, which may be known only once the run has ended. Returns the
  /// call's row, or -1.
  int settle(Index number, Verdict verdict);
  void setGrouped(bool bySite);

  [[nodiscard]] const Call& callAt(int row) const {
    return calls_.at(isGrouped_ ? sites_.at(callers_.at(row)).worst : row);
  }
  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] Index callCount() const { return std::ssize(calls_); }

  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/ = {}) const override { return rows_; }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 3; }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  void add(const Call& call);
  [[nodiscard]] int rowsThereAre() const {
    return static_cast<int>(isGrouped_ ? callers_.size() : calls_.size());
  }

  std::vector<Call> calls_;
  std::vector<Site> sites_;
  bool isGrouped_ = false;
  /// The number of rows that the views have been told of.
  int rows_ = 0;
  /// The sites that have made calls themselves, in order.
  std::vector<int> callers_;
};

}  // namespace fftscope::ui
