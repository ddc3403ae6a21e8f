/* The C API, for C99 and for other languages. tagger.h says more about each field.
 *
 * Text is UTF-8. A function that fails returns null and, unless `error` is null, sets `*error` to
 * a message for timesmith_free_error; on success it sets it to null. No exception leaves the
 * library. Each `free` function accepts null.
 *
 * Structs keep the layout of version 0.1. Only timesmith_result, which the library allocates, has
 * more fields. */
#ifndef TIMESMITH_TIMESMITH_H_
#define TIMESMITH_TIMESMITH_H_

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct timesmith_tagger timesmith_tagger;

/* In this and the next, a null string means the default. */
typedef struct timesmith_options {
  const char* language;
  const char* domain;
  const char* creation_time;
  const char* pack;
  const char* engine;
} timesmith_options;

typedef struct timesmith_document {
  /* `size` bytes. A null terminator is not required. */
  const char* text;
  size_t size;
  const char* creation_time;
  const char* language;
  const char* domain;
} timesmith_document;

typedef struct timesmith_instant {
  /* From 1970-01-01T00:00:00, on the clock of the text. */
  int64_t seconds;
  int32_t utc_offset_minutes;
  bool has_utc_offset;
  /* False at an open end, and for a value that is not on the calendar. */
  bool is_set;
} timesmith_instant;

typedef struct timesmith_length {
  int64_t months;
  int64_t seconds;
  bool is_set;
  /* The part below one second, which `seconds` omits. */
  int32_t microseconds;
} timesmith_length;

/* No string is null; one that is not set is empty. */
typedef struct timesmith_timex {
  size_t begin_byte;
  size_t end_byte;
  size_t begin_code_point;
  size_t end_code_point;
  const char* text;
  const char* type;
  const char* value;
  const char* mod;
  const char* quant;
  const char* freq;
  const char* rule;
  const char* alternative;
  const char* granularity;
  timesmith_instant earliest;
  timesmith_instant latest;
  timesmith_length length;
} timesmith_timex;

typedef struct timesmith_annotation timesmith_annotation;

/* Points into the same result. At most one member is not null. */
typedef struct timesmith_target {
  const timesmith_timex* timex;
  const timesmith_annotation* annotation;
} timesmith_target;

typedef struct timesmith_attribute {
  const char* name;
  /* The exact text of a value of `type`, such as "8200000000.5" for "Number". */
  const char* value;
  const char* type;
  /* Set only for the type "Annotation". */
  timesmith_target target;
} timesmith_attribute;

/* A span whose type is not a TIMEX3 type. */
struct timesmith_annotation {
  size_t begin_byte;
  size_t end_byte;
  size_t begin_code_point;
  size_t end_code_point;
  const char* text;
  const char* type;
  const char* layer;
  const char* value;
  const char* value_type;
  const char* rule;
  const timesmith_attribute* attributes;
  size_t attribute_count;
};

typedef struct timesmith_argument {
  const char* role;
  timesmith_target target;
} timesmith_argument;

typedef struct timesmith_link {
  const char* type;
  const char* layer;
  const char* rule;
  const timesmith_argument* arguments;
  size_t argument_count;
  const timesmith_attribute* attributes;
  size_t attribute_count;
} timesmith_link;

/* It owns all that it points to, and may outlive its tagger. */
typedef struct timesmith_result {
  const timesmith_timex* timexes;
  size_t count;
  const char* exhausted_rule;
  bool lacked_creation_time;
  const timesmith_annotation* annotations;
  size_t annotation_count;
  const timesmith_link* links;
  size_t link_count;
  const char* language;
  const char* domain;
} timesmith_result;

const char* timesmith_version(void);

/* `options` may be null. */
timesmith_tagger* timesmith_open(const timesmith_options* options, char** error);

/* `layers` has the syntax of `--layers`, such as "timex,place". Null or "" means "timex". */
timesmith_tagger* timesmith_open_with_layers(const timesmith_options* options, const char* layers,
                                             char** error);

/* The pack's layers, types, link types and domains. The string lives as long as `tagger`. */
const char* timesmith_get_schema_json(const timesmith_tagger* tagger);

/* Whether `layer` runs. False for a requested built-in layer for which the pack has no rules. */
bool timesmith_runs_layer(const timesmith_tagger* tagger, const char* layer);

/* Any number of threads may use one tagger at once. */
timesmith_result* timesmith_tag(const timesmith_tagger* tagger, const timesmith_document* document,
                                char** error);

/* Returns null if the attribute `name` is not set. */
const timesmith_attribute* timesmith_find_attribute(const timesmith_attribute* attributes,
                                                    size_t attribute_count, const char* name);

/* Both members of the result are null if `role` is empty. */
timesmith_target timesmith_find_argument(const timesmith_link* link, const char* role);

/* Returns a code such as "not_found", or "" for null. `error` must be an unmodified message of this
 * library. The code lives as long as `error`. */
const char* timesmith_get_error_code(const char* error);

void timesmith_free_tagger(timesmith_tagger* tagger);
void timesmith_free_result(timesmith_result* result);
void timesmith_free_error(char* error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
