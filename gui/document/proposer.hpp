#pragma once

#include <QObject>
#include <QTimer>

#include "document/background.hpp"
#include "document/session.hpp"

namespace warpmeter::gui {

/// Gives a lone source a proposed experiment once it compiles, and until then compiles it after each edit. It runs
/// nothing and writes no file.
class Proposer : public QObject {
  Q_OBJECT

 public:
  /// The session owns it.
  explicit Proposer(Session& session);

 signals:
  void proposed();
  /// The source needs editing before anything can be proposed.
  void stuck();

 private:
  [[nodiscard]] bool is_lone_source() const;
  [[nodiscard]] bool is_wanted_for(const Result& result) const;
  void consider(const ResultPtr& result);
  void compile_again();
  void explain_refusal(const QString& message);
  void ask_for_editing();
  void adopt(const std::string& toml);

  Session* session_;
  bool asked_ = false;
  QTimer pause_;
  Background guessing_;
};

}  // namespace warpmeter::gui
