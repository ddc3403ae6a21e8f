/* cc tag.c $(pkg-config --cflags --libs timesmith) */
#include <stdio.h>
#include <string.h>
#include <timesmith/timesmith.h>

static int fail(char* error) {
  fprintf(stderr, "%s\n", error);
  timesmith_free_error(error);
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: tag PACK DATE TEXT\n", stderr);
    return 2;
  }
  char* error = NULL;
  const timesmith_options options = {.pack = argv[1]};
  timesmith_tagger* tagger = timesmith_open(&options, &error);
  if (tagger == NULL) return fail(error);

  const timesmith_document document = {
      .text = argv[3], .size = strlen(argv[3]), .creation_time = argv[2]};
  timesmith_result* result = timesmith_tag(tagger, &document, &error);
  timesmith_free_tagger(tagger);
  if (result == NULL) return fail(error);

  for (size_t i = 0; i < result->count; ++i)
    printf("%s\t%s\n", result->timexes[i].text, result->timexes[i].value);
  timesmith_free_result(result);
  return 0;
}
