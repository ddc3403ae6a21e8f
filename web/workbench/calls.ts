// The requests and responses of the server's calls. Offsets and columns count code points.
import type { Annotation, AnnotationStore } from "./annotation_store";
import { Disconnected, isConnected, post } from "./connection";
import { createId } from "./random_id";
import type { SchemaJson } from "./schema";
import type { StoreJson } from "./store_json";

export interface Source { file: string; line: number; column: number; width: number }
export interface Span { begin: number; end: number }
/** `type` is the TYPE of a rule. */
export interface Declaration { name: string; source: Source; type?: string; is_link?: boolean }

export interface Diagnostic extends Source {
  code: string;
  severity: "error" | "warning";
  message: string;
  hint: string;
  example?: { document: { text: string }; gives: string };
}

export interface Derivation extends Span { name: string; text: string; value: string; source: Source; parts: Derivation[] }
export interface Match { rule: string; fate: string; composed: boolean; timex: (Span & { type: string }) | null; derivation: Derivation; steps: string[] }
export interface ExplainedLink { rule: string; made: boolean; fate: string; arguments: Record<string, Span>; derivation: Derivation; steps: string[] }
export interface WhyNot {
  rule: string;
  source: Source;
  verdict: string;
  progress: Span & { text: string };
  /** The whole pattern matches, so another condition rejected the match. */
  complete: boolean;
  expected: { text: string; source: Source }[];
  /** Why each token test failed. */
  token_failures: string[];
}

export interface ScoredRule { name: string; lang: string; source: Source | null; annotations: number }
export interface ReportEntry extends Span {
  kind: string;
  /** Absent for TIMEX3. */
  type?: string;
  document: string;
  /** An index in the report's rules. */
  rule: number | null;
  context: [before: string, phrase: string, after: string];
  details: [label: string, text: string][];
}

export type Measure = "strict" | "relaxed" | "type" | "value";
export interface Score { p: number; r: number; f1: number }
/** Each attribute of the type is a further measure. */
export type Totals = Record<Measure, Score> & { documents: number; gold: number; system: number };
export interface Report {
  /** Of the TIMEX3 types. */
  total: Totals;
  /** Of every other type and link type. */
  types?: Record<string, Totals>;
  rules: ScoredRule[];
  errors: ReportEntry[];
  comparison?: {
    f1: { type?: string; measure: string; change: number }[];
    mismatches: string[];
    fixed: ReportEntry[];
    broke: ReportEntry[];
    fixed_in_holdout: number;
    broke_in_holdout: number;
  };
}
export interface DocumentSummary { name: string; draft: boolean; annotations?: number; links?: number; errors?: number }
export interface DocumentListing { documents: DocumentSummary[]; failures: string[] }
export interface Scores extends DocumentListing { warnings: string[]; baseline: { path: string; version: string }; report?: Report }

/** `gold` and `system` are indices of annotations or of links. `warnings` has a message for each invalid gold field. */
export interface PairJson { is_link: boolean; gold: number | null; system: number | null; kind: string; warnings: Record<string, string> }
export interface AlignmentJson {
  name: string;
  text: string;
  /** Of the pack that tags the document. */
  lang: string;
  dct: string;
  dct_error: string;
  /** Why the corrected annotations cannot be saved, or empty. */
  save_error: string;
  domain: string;
  version: string;
  /** The corrections were made to another version, and were not applied. */
  conflict: boolean;
  draft: boolean;
  raw: boolean;
  editable: boolean;
  schema: SchemaJson;
  /** The layers that ran. */
  layers: string[];
  gold: StoreJson;
  system: StoreJson;
  pairs: PairJson[];
  /** Of the rules that made `system`, by name. */
  rule_sources: Record<string, Source | null>;
}

export type CostMeasure = "seconds" | "steps" | "candidates" | "matches" | "annotations" | "backtracks" | "states";
export type Cost = Record<CostMeasure, number> & { name: string; cause: string; advice: string };
export interface Profile { documents: number; bytes: number; total_bytes: number; slowest_rule: string; rules: Cost[]; patterns: Cost[] }

export interface Session {
  pack: string;
  gold: string;
  lang: string;
  domain: string;
  dct: string;
  domains: string[];
  languages: { code: string; name: string; written: boolean }[];
}
export interface SavedFile { path: string; text: string; version: string; own: boolean }
export interface OpenedPack { files: SavedFile[]; directory: string; saves: boolean; native: boolean; language: string; sample: string; dct: string }

export interface Edit { path: string; text: string }
/** `valid_edits` are the last that compiled, for use while `edits` have errors. `layers` run besides the default ones. */
export interface GoldRules { edits: Edit[]; valid_edits?: Edit[]; layers?: string[] }
/** A built-in language, or "" for the server's own pack, with the files that are not saved. */
export interface Rules extends GoldRules { lang: string }
export interface Text { text: string; dct: string; domain: string }
/** `gold_dct` is the creation time under which `gold` was annotated. */
export interface Corrections { version: string; gold?: AnnotationStore; gold_dct?: string; dct?: string }

/** `incomplete` is a message if a rule exceeded a limit. */
export interface TaggingResult { schema: SchemaJson; layers: string[]; store: StoreJson; incomplete: string }

/** Each changes when its files change on disk. */
export interface Versions { rules: string; gold: string }

interface Calls {
  open: [{ lang: string }, OpenedPack];
  versions: [Rules, Versions];
  progress: [{ call: string }, { fraction: number }];
  save: [{ lang: string; path: string; text: string; version: string }, { version: string }];
  format: [{ path: string; text: string }, { text: string }];
  tag: [Rules & Text, { diagnostics: Diagnostic[]; valid: boolean; result?: TaggingResult }];
  check: [Rules, { diagnostics: Diagnostic[]; rules: Declaration[]; patterns: Declaration[]; examples: number; failures: number }];
  explain: [Rules & Text & Span, { matches: Match[]; links: ExplainedLink[] }];
  "why-not": [Rules & Text & Span, WhyNot[]];
  example: [Rules & Text & { rule: string; expected: Pick<Annotation, "begin" | "end" | "type" | "value" | "attributes"> }, { insert: string; at?: Source }];
  profile: [Rules & Text & { gold: boolean; unlimited: boolean }, Profile];
  documents: [object, DocumentListing];
  score: [GoldRules, Scores];
  accept: [{ version: string }, object];
  align: [GoldRules & Partial<Corrections> & { name: string }, AlignmentJson];
  "save-document": [GoldRules & Corrections & { name: string; draft: boolean }, AlignmentJson];
  "add-document": [Rules & Text & { name: string }, { name: string }];
}

/** The rules have errors, or a file has changed on disk. */
export class Conflict extends Error {}

/**
 * Rejects with the server's own message. A call that has a `signal` stops on the server too when it
 * is aborted or the page closes. `id` names it in a call for its progress.
 */
export async function callServer<Name extends keyof Calls>(name: Name, body: Calls[Name][0], signal?: AbortSignal, id = createId()): Promise<Calls[Name][1]> {
  if (!isConnected()) throw new Disconnected();
  const finished = new AbortController();
  const cancel = (): void => void post("cancel", { call: id }, { keepalive: true }).catch(() => undefined);
  signal?.addEventListener("abort", cancel, { signal: finished.signal });
  if (signal) addEventListener("pagehide", cancel, { signal: finished.signal });
  const response = await post(name, { ...body, id }, { signal }).finally(() => finished.abort());
  if (response.status === 413) throw new Error("the request body exceeds the server's --max-request");
  const result = await response.json();
  if (response.status === 409) throw new Conflict(result.error);
  if (!response.ok) throw new Error(result.error);
  return result;
}
