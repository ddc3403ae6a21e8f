// The parts of WriteGoldFiles. Annotations are not blank, and are sorted by InDocumentOrder.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "eval/corpus/omissions.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

using NamedFiles = std::map<std::string, std::string>;

// On one line, since tables have no way to escape a tab or a line break.
std::string FormatCell(std::string_view text);

// Appends the rows of one document to the TempEval-2 tables. A line of the text is a sentence.
void WriteTempEval2(const std::string& id, const Document& document,
                    std::span<const Annotation> annotations, NamedFiles& files);

// Writes the documents of one directory.
class BratWriter {
 public:
  // What brat cannot store is added to `omissions`.
  void Write(const std::string& stem, const Document& document, AnnotationStore store,
             NamedFiles& files, Omissions& omissions);

  // The annotation.conf that declares the types and attribute values written so far.
  std::string FormatConfiguration() const;

 private:
  class DocumentWriter;

  std::set<std::string> entity_types_;
  // The argument list of each link type, as annotation.conf has it.
  std::set<std::pair<std::string, std::string>> relations_;
  std::map<std::string, std::set<std::string>> event_roles_;
  // By the attribute's name and what it applies to, such as "<ENTITY>".
  std::map<std::pair<std::string, std::string>, std::set<std::string>> attribute_values_;
};

// Removes the annotations for which `is_removed` is true. The links and attributes that refer to
// them are removed too, and added to `omissions`.
void RemoveUnwritableAnnotations(AnnotationStore& store,
                                 const std::function<bool(const Annotation&)>& is_removed,
                                 Omissions& omissions);

}  // namespace timesmith
