// The input for a value or an attribute, by its declared type.
import type { Annotation } from "./annotation_store";
import { createElement } from "./dom";
import { truncate } from "./item_views";
import type { Field, ValueType } from "./schema";

/** A longer menu is filled when it is first used, so that a page of rows stays cheap. */
const MAX_EAGER_OPTION_COUNT = 30;

const EXAMPLES: Partial<Record<ValueType, string>> = {
  Number: "8200000000 or 0.25",
  Time: "2021-03-10",
  Duration: "P2W",
  Set: "P1W",
  Coordinate: "37.98,23.73",
};

export type FieldInput = HTMLInputElement | HTMLSelectElement;

/** `value` is always an option. An empty choice is shown as `emptyLabel`. */
export function createSelect(choices: string[], value: string, emptyLabel = ""): HTMLSelectElement {
  return createElement("select", {}, ...[...new Set([...choices, value])].map((choice) => new Option(choice || emptyLabel, choice, false, choice === value)));
}

/** For any type but Annotation. A number is typed as text, since `<input type="number">` would round it. */
export function createValueInput({ name, type, choices }: Field, value: string): FieldInput {
  const options = type === "Boolean" ? ["true", "false"] : choices;
  const input = options
    ? createSelect(["", ...options], value, name)
    : createElement("input", { value, placeholder: name, spellcheck: false, dir: "auto", inputMode: type === "Number" ? "decimal" : "text" });
  input.title = EXAMPLES[type] ? `${name}: ${type}, such as ${EXAMPLES[type]}` : `${name}: ${type}`;
  return input;
}

/** A menu of `candidates`, whose values are ids. */
export function createAnnotationSelect({ name, optional = true }: Field, selected: Annotation | undefined, candidates: Annotation[]): HTMLSelectElement {
  const createOption = (annotation: Annotation): HTMLOptionElement =>
    new Option(`“${truncate(annotation.text, 24)}” at ${annotation.begin}`, annotation.id, false, annotation === selected);
  const select = createElement("select", { title: `${name}: an annotation` });
  const setOptions = (annotations: Annotation[]): void => {
    const listed = !selected || annotations.includes(selected) ? annotations : [selected, ...annotations];
    select.replaceChildren(...(optional || !selected ? [new Option(`no ${name}`, "")] : []), ...listed.map(createOption));
  };
  const isEager = candidates.length <= MAX_EAGER_OPTION_COUNT;
  setOptions(isEager ? candidates : []);
  if (!isEager) select.addEventListener("focus", () => setOptions(candidates), { once: true });
  return select;
}
