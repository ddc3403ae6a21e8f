#include "eval/corpus/gold_reviser.h"

#include "eval/corpus/json_reviser.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "runtime/io/timeml_reviser.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string ReviseTimeMlDocument(std::string_view xml, const GoldRevision& revision) {
  const std::string revised = ReviseTimeMl(xml, revision.index, revision.store, revision.is_draft);
  return revision.sets_creation_time
             ? ReviseTimeMlCreationTime(revised, revision.index, revision.creation_time)
             : revised;
}

}  // namespace

std::vector<Annotation> ReadGoldMarkup(std::string_view bytes, size_t index) {
  const std::string_view content = StripByteOrderMark(bytes);
  return (Trim(content).starts_with('{') ? ReadJsonMarkup : ReadTimeMlMarkup)(content, index);
}

std::string ReviseGoldFile(const std::filesystem::path& file, std::string_view bytes,
                           const GoldRevision& revision) {
  return InFile(file, [&] {
    if (!CanBeRevised(file))
      throw Error(ErrorCode::kUnsupported, "only TimeML and JSON Lines can be edited")
          .WithHint("`timesmith convert` writes both");
    RequireUtf8(bytes);
    const std::string_view content = StripByteOrderMark(bytes);
    const bool is_json = Trim(content).starts_with('{');
    return std::string(bytes.substr(0, bytes.size() - content.size())) +
           (is_json ? ReviseJsonLines : ReviseTimeMlDocument)(content, revision);
  });
}

}  // namespace timesmith
