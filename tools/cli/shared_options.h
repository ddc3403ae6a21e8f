// Options that mean the same in several commands.
#pragma once

#include <string>

#include "tools/batch/tag_job.h"
#include "tools/cli/options.h"

namespace timesmith {

struct PackChoice {
  std::string name;
  ResourceOptions resources;
};

// The argument PACK and --temponyms.
Option AddPackArgument(Options& options, PackChoice& pack);
void AddTemponymsFlag(Options& options, ResourceOptions& resources);
void AddTimeOption(Options& options, TaggingOptions& tagging, const std::string& help);
void AddThreadsOption(Options& options, TaggingOptions& tagging);
void AddEncodingOption(Options& options, std::string& encoding);
void AddDateOrderOption(Options& options, ReadingOptions& reading);
void AddUrlOption(Options& options, ReadingOptions& reading);
void AddForceFlag(Options& options, bool& force);
// --lang, --pack, --domain, --layers and --dct. `has_language` becomes true if --lang is passed.
void AddPackAndContextOptions(Options& options, TaggingOptions& tagging,
                              bool* has_language = nullptr);
// The options of AddPackAndContextOptions, --threads and --engine.
void AddTaggingOptions(Options& options, TaggingOptions& tagging, bool* has_language = nullptr);
// The argument PATH, the input options and the tagging options.
Option AddTextOptions(Options& options, TagJob& job);
// Selects standard input if job.paths is empty. Returns false if that is a terminal.
bool DefaultToStandardInput(TagJob& job);
// Prints the summary's warnings and notes, and returns the exit status.
int ReportJob(const TagJob& job, const JobSummary& summary);
const bool& AddJsonFlag(Options& options);

}  // namespace timesmith
