const timesmith::api::Tagger tagger({.language = "en"});
const auto result = tagger.Tag({.text = "It shut on Friday.", .creation_time = "2021-03-10"});
result.timexes[0].value;           // "2021-03-05"
result.timexes[0].earliest->clock; // a std::chrono::local_seconds
