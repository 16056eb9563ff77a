// Where the stance command and a build's check begin and end.

#include "entry.hpp"

#include "console.hpp"

namespace {

using namespace tool;

int MainThenFinish(const std::vector<std::string>& words) {
  const int code = Main(words);
  if (FinishOutput()) return code;
  Print("stance: the output could not be written\n", stderr);
  return kFaultInFile;
}

}  // namespace

#ifdef _WIN32
// Narrow arguments would be in the system's code page, which can't spell every path.
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.push_back(ToUtf8(argv[i]));
  return MainThenFinish(words);
}
#else
int main(int argc, char** argv) { return MainThenFinish({argv + 1, argv + argc}); }
#endif
