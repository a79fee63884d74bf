// The lab's form, as gridkin.dashboard.lab_form describes it. It shows the values that each frame brings.

import { Problem, TextField, element, fill } from "./dom.js";

const inBase64 = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });

/** One key. While a change to it is on its way, or was refused, it shows what the user gave. */
class Option {
  constructor(form, { key, label, help, choices }, send, problem = new Problem()) {
    Object.assign(this, { form, key, label, choices, send, problem, waiting: 0 });
    if (choices.length) {
      this.input = element("select", { onchange: () => this.change(choices[this.input.selectedIndex][0]) });
      this.input.append(...choices.map(([, name]) => element("option", {}, name)));
    } else {
      this.text = new TextField((text) => this.change(text), { placeholder: "not set" });
      this.input = this.text.node;
    }
    Object.assign(this.input, { ariaLabel: label, title: help ?? "" });
    this.input.addEventListener("keydown", (event) => event.key === "Escape" && form.clearProblems());
  }

  get node() {
    return element("div.option", {}, element("label", {}, this.label, this.input), this.problem.node);
  }

  async change(value) {
    this.waiting++;
    const refusal = await this.send(value);
    this.waiting--;
    this.isRefused = Boolean(refusal && this.text);
    if (refusal) this.problem.show(this.text ? `${refusal}. It is still ${this.value || "not set"}.` : refusal);
    this.show(this.value);
  }

  show(value) {
    this.value = value;
    this.input.ariaInvalid = String(Boolean(this.isRefused));
    if (this.waiting || this.isRefused) return;
    if (this.text) return this.text.show(value);
    const index = this.choices.findIndex(([choice]) => choice === value);
    if (this.input.selectedIndex !== index) this.input.selectedIndex = index;
  }

  clearProblem() {
    this.isRefused = false;
    this.problem.show(null);
    this.show(this.value);
  }
}

export class Form {
  constructor(lab) {
    this.lab = lab;
    this.options = [];
    this.fields = element("div.fields");
    this.notice = new Problem();
    this.node = element("aside.form", { ariaLabel: "Options" }, this.notice.node, this.fields);
    this.uploadProblem = new Problem();
    this.open = new Set(); // the titles of the groups that are unfolded
  }

  enterTyping() {
    this.options.forEach((option) => option.text?.enter());
  }

  clearProblems() {
    this.options.forEach((option) => option.clearProblem());
    this.uploadProblem.show(null);
  }

  /** The board took a change. A drag of the brush comes in many parts, of which only the first has a notice. */
  changed(kind, notice) {
    this.clearProblems();
    if (notice || kind !== "paint") this.notice.show(notice);
    if (kind !== "file" && this.file) [this.file, this.tableForm.selectedIndex] = [null, 0];
  }

  show({ form: { layout, model, values }, experiment }) {
    fill(this.fields, layout, () => this.build(layout));
    for (const option of this.options) option.show({ ...values, model, experiment }[option.key] ?? option.blank);
  }

  build({ models, experiments, matrix, featured, rules, start, ...upload }) {
    this.options = [];
    const make = (field, send, problem) => {
      const option = new Option(this, field, send, problem);
      this.options.push(Object.assign(option, { blank: field.choices.length ? null : "" }));
      return option;
    };
    const whole = (key, label, choices) => make({ key, label, choices }, (value) => this.lab.change(key, { value }));
    const key = (field, problem) =>
      make(field, (value) => this.lab.change("option", { key: field.key, value }), problem);
    const nodes = (fields) => fields.map((field) => key(field).node);
    const experiment = whole("experiment", "Experiment", [
      [null, "Your own"],
      ...experiments.map((name) => [name, name]),
    ]);
    experiment.input.options[0].hidden = experiment.input.options[0].disabled = true;
    return [
      whole("model", "Model", models).node,
      experiment.node,
      matrix ? this.matrix(matrix, key) : "",
      ...nodes(featured),
      this.group("More rules", ...nodes(rules)),
      this.group("More about the start", element("p.hint", {}, "A change here starts the run again."), ...nodes(start)),
      this.group("Start from a file", ...this.upload(upload)),
    ];
  }

  group(title, ...content) {
    const node = element("details", { open: this.open.has(title) }, element("summary", {}, title), ...content);
    node.ontoggle = () => (node.open ? this.open.add(title) : this.open.delete(title));
    return node;
  }

  matrix({ title, columns, rows }, key) {
    const problem = new Problem();
    const cell = (field) =>
      element("td", {}, element("label", {}, field.help ? field.label : "", key(field, problem).input));
    const row = (first, cells) => element("tr", {}, element("th", {}, first), ...cells);
    const head = row(
      title,
      columns.map((text) => element("th", {}, text)),
    );
    const table = element("table", {}, head, ...rows.map(([name, fields]) => row(name, fields.map(cell))));
    table.style.minWidth = `${5 + 3 * columns.length}rem`;
    return element("div.matrix", {}, element("div", {}, table), problem.node);
  }

  /** The last file is kept until the next change, so that it can be read again as another form of table. */
  upload({ tableForms, uploadMegabytes }) {
    const options = tableForms.map((name) => element("option", {}, name));
    const form = (this.tableForm ??= element("select", { ariaLabel: "A table holds" }));
    fill(form, tableForms, () => options);
    form.title = "Sets initial.table and initial.labels. Only a table that could be read in two ways needs it.";
    const send = async () => {
      const { file } = this;
      if (!file) return;
      const upload = async () => ({ upload: { name: file.name, form: form.value, content: await inBase64(file) } });
      const tooLarge = `${file.name}: it is past the limit of ${uploadMegabytes} MB for uploads`;
      const refusal = file.size > uploadMegabytes * 2 ** 20 ? tooLarge : await this.lab.change("file", upload);
      const advice = /initial\.(table|labels)|network\.header/.test(refusal)
        ? ". Here, choose that under “A table holds”."
        : "";
      this.uploadProblem.show(refusal && refusal + advice);
    };
    const chooser = element("input", { type: "file", ariaLabel: "Start file" });
    chooser.onclick = () => (chooser.value = ""); // so that the same file can be chosen again
    chooser.onchange = () => {
      if (this.file && !form.value.startsWith("A network")) form.selectedIndex = 0; // that was for the last table
      [this.file] = chooser.files;
      send();
    };
    form.onchange = send;
    return [
      element(
        "label",
        {},
        "RLE, plaintext, Life 1.05 or 1.06, CSV, .npy or a cube. For a network, choose that below.",
        chooser,
      ),
      element("label", {}, "A table holds", form),
      this.uploadProblem.node,
    ];
  }
}
