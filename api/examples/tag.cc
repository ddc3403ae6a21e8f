#include <timesmith/tagger.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: tag PACK DATE TEXT\n";
    return 2;
  }
  try {
    const timesmith::api::Tagger tagger({.pack = argv[1]});
    const auto result = tagger.Tag({.text = argv[3], .creation_time = argv[2]});
    for (const auto& timex : result.timexes) std::cout << timex.text << '\t' << timex.value << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
