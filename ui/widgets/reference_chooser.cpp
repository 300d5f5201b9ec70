#include "ui/widgets/reference_chooser.hpp"

#include <QHBoxLayout>

#include "core/formats/source.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

ReferenceChooser::ReferenceChooser(Document& document) {
  QToolButton* choose =
      toolButton("chooseReference", {},
                 tr("Your own result in float64 tells which side is wrong, whatever the computation"));
  QToolButton* drop = toolButton("dropReference", "✕", tr("Judge without the reference"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 0, 0, 0);
  row->setSpacing(0);
  row->addWidget(choose);
  row->addWidget(drop);
  connect(choose, &QToolButton::clicked, this, &ReferenceChooser::wanted);
  connect(drop, &QToolButton::clicked, this,
          [&document] { document.amend([](DocumentState& state) { setReference(state, {}); }); });
  connect(&document, &Document::requestChanged, this, [=, &document] {
    const DocumentState& state = document.state();
    const std::string& source =
        state.series ? state.series->request->reference.name : state.request.reference.source;
    choose->setText(source.empty() ? tr("Add a reference…")
                                   : tr("Reference: %1").arg(escapedMnemonics(qs(short_name(source)))));
    drop->setVisible(!source.empty());
  });
}

}  // namespace fftscope::ui
