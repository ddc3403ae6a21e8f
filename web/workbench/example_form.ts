// The form that adds an EXAMPLE to a rule.
import { removeEmptyFields, type Annotation } from "./annotation_store";
import { callServer, type Rules, type Span, type Text } from "./calls";
import { createElement, createSpan, replaceContent, setLabel, type Child } from "./dom";
import { createSelect, createValueInput, type FieldInput } from "./field_inputs";
import type { RulesPane } from "./rules_pane";
import type { Schema } from "./schema";

export class ExampleForms {
  constructor(private readonly pane: RulesPane, private readonly schema: Schema, private readonly request: Rules & Text) {}

  /** For an annotation that the rules made. Its value can be changed, and its attributes stay. */
  renderForAnnotation(annotation: Annotation, rule: string): HTMLElement {
    const value = this.createExpectedValueInput(annotation.type, annotation.value);
    return this.renderForm(() => this.addExample(rule, annotation, annotation.type, value.value), createElement("code", {}, rule), "with the value", value);
  }

  /** The example lists the links of the sentence around `argument`. */
  renderForLink(argument: Annotation, rule: string): HTMLElement {
    return this.renderForm(() => this.addExample(rule, argument, argument.type, argument.value), createElement("code", {}, rule), "with this link");
  }

  /** For text that is not tagged. A rule of a type other than TIMEX3 also asks for the attributes. */
  renderForSpan(span: Span, rules: string[], defaultRule: string | undefined, onRuleChange: (rule: string) => void): HTMLElement {
    const sortedRules = rules.toSorted();
    const ruleMenu = setLabel("Rule", createSelect(sortedRules, defaultRule ?? sortedRules[0] ?? ""));
    const fields = createSpan("row");
    let type = "";
    let value = this.createExpectedValueInput("", "");
    let attributes: [string, FieldInput][] = [];
    const drawFields = (): void => {
      const declared = this.schema.findType(this.pane.names.rules.find(({ name }) => name === ruleMenu.value)?.type ?? "");
      const customType = declared?.is_timex ? undefined : declared;
      type = customType?.name ?? "";
      value = this.createExpectedValueInput(type, value.value);
      attributes = (customType?.attributes ?? []).filter((field) => field.type !== "Annotation").map((field) => [field.name, setLabel(`Expected ${field.name}`, createValueInput(field, ""))]);
      replaceContent(fields, value, ...attributes.map(([, input]) => createSpan("field", input)));
    };
    ruleMenu.onchange = () => {
      drawFields();
      onRuleChange(ruleMenu.value);
    };
    drawFields();
    const submit = (): Promise<void> => this.addExample(ruleMenu.value, span, type, value.value, Object.fromEntries(attributes.map(([name, input]) => [name, input.value])));
    return this.renderForm(submit, ruleMenu, "with the value", fields);
  }

  private createExpectedValueInput(type: string, value: string): FieldInput {
    const input = createValueInput({ name: "value", type: this.schema.findType(type)?.value_type ?? "Time" }, value);
    return setLabel("Expected value", Object.assign(input, { required: true, className: "expected-value" }));
  }

  private renderForm(submit: () => Promise<void>, ...content: Child[]): HTMLElement {
    const onsubmit = async (event: Event): Promise<void> => {
      event.preventDefault();
      await submit();
    };
    return createElement("form", { className: "example", onsubmit }, "Example for", ...content, createElement("button", {}, "Add example"));
  }

  private async addExample(rule: string, { begin, end }: Span, type: string, value: string, attributes = {}): Promise<void> {
    const expected = { begin, end, type, value, attributes: removeEmptyFields(attributes) };
    const { insert, at } = await callServer("example", { ...this.request, ...this.pane.rules, rule, expected });
    this.pane.insert(insert, at);
  }
}
