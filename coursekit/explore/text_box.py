"""A box to type in. The one of ipywidgets keeps every key to itself, so Ctrl+S would not save."""

import anywidget
import ipywidgets
import traitlets


class TextBox(anywidget.AnyWidget, ipywidgets.ValueWidget):
    """Its `value` follows each key if `continuous_update` is set, and otherwise each Enter."""

    _esm = """
    export default { render({ model, el }) {
      const [label, input] = ["label", "input"].map((tag) => document.createElement(tag));
      label.className = "ck-text-box";
      label.append(model.get("description"), input);
      input.placeholder = model.get("placeholder");
      const show = () => { input.value = model.get("value"); };
      show();
      model.on("change:value", show);
      const send = () => {
        model.set("value", input.value);
        model.save_changes();
      };
      input.addEventListener(model.get("continuous_update") ? "input" : "change", send);
      // JupyterLab takes Enter for a shortcut, and then the browser reports no change.
      input.addEventListener("keydown", (event) => {
        if (event.key === "Enter") send();
      });
      el.append(label);
    } };
    """
    _css = """
    .ck-text-box { display: flex; gap: 8px; align-items: center; margin: 2px; white-space: nowrap;
      color: var(--jp-ui-font-color1); font-size: var(--jp-ui-font-size1); }
    .ck-text-box input { flex: 1; min-width: 0; height: 26px; padding: 0 8px; font: inherit;
      border: 1px solid var(--jp-border-color1, #999); color: inherit; background: none; }
    """
    value = traitlets.Unicode().tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)
    placeholder = traitlets.Unicode().tag(sync=True)
    continuous_update = traitlets.Bool(True).tag(sync=True)
