import type { AnnotationStore, Item } from "./annotation_store";
import { createElement, createSpan, replaceContent, setLabel } from "./dom";
import type { Layer, Schema } from "./schema";
import type { Store } from "./storage";

/** The legend of a pack's types, with a switch for each layer. */
export class LayerSwitches {
  /** The user's choices, by layer name. Any other layer is on if it ran. */
  private readonly overrides: Map<string, boolean>;
  private activeLayers: string[] = [];

  constructor(private readonly container: HTMLElement, private readonly store: Store, private readonly onChange: () => void) {
    this.overrides = new Map(store.get<[string, boolean][]>(container.id));
  }

  /** The layers to run besides the default ones. */
  listRequestedLayers(): string[] {
    return [...this.overrides].filter(([, isOn]) => isOn).map(([name]) => name);
  }

  isShown(layer: string): boolean {
    return this.overrides.get(layer) ?? this.activeLayers.includes(layer);
  }

  /** Keeps the items of the layers that are on. A link also needs all of its arguments. */
  filterStore(schema: Schema, store: AnnotationStore): AnnotationStore {
    const isItemShown = (item: Item): boolean => this.isShown(schema.getLayer(item));
    const annotations = store.annotations.filter(isItemShown);
    const ids = new Set(annotations.map(({ id }) => id));
    return { annotations, links: store.links.filter((link) => isItemShown(link) && Object.values(link.arguments).every((id) => ids.has(id))) };
  }

  /** `activeLayers` are those that ran. Without `showsTypes`, the legend has only the switches. */
  draw(schema: Schema, activeLayers: string[], showsTypes: boolean): void {
    this.activeLayers = activeLayers;
    const renderLayer = ({ name, on_demand }: Layer): HTMLElement | false => {
      const types = [...schema.types, ...schema.linkTypes].filter(({ layer }) => layer === name);
      const checkbox = createElement("input", { type: "checkbox", role: "switch", checked: this.isShown(name) });
      checkbox.onchange = () => {
        this.overrides.set(name, checkbox.checked);
        this.onChange();
        this.store.set(this.container.id, [...this.overrides]);
      };
      const title = on_demand ? "On demand: runs while it is switched on, or while another layer uses it" : "";
      // The only layer cannot usefully be hidden.
      const hasSwitch = schema.layers.length > 1 || !checkbox.checked;
      const swatches = types.map((type) => createSpan(schema.getHueClass(type.name), createElement("i", { className: "roles" in type ? "connector" : "" }), type.name));
      return types.length > 0 && createSpan(
        checkbox.checked ? "layer" : "layer off",
        hasSwitch && createElement("label", { title }, setLabel(`Layer ${name}`, checkbox), name),
        ...(showsTypes ? swatches : []),
      );
    };
    replaceContent(this.container, ...schema.layers.map(renderLayer));
    this.container.hidden = this.container.textContent === "";
  }
}
