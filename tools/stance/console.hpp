#pragma once

// Text in and out, as UTF-8. A Windows console needs UTF-16 to show or read every name.

#include <cstdio>
#include <iostream>
#include <string>
#include <string_view>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace tool {

#ifdef _WIN32

/// Null if that stream is a file or a pipe.
inline HANDLE ConsoleOf(DWORD stream) {
  DWORD mode = 0;
  const HANDLE handle = GetStdHandle(stream);
  return GetConsoleMode(handle, &mode) != 0 ? handle : nullptr;
}

inline std::string ToUtf8(std::wstring_view wide) {
  const auto size = static_cast<int>(wide.size());
  std::string text(wide.size() * 3, '\0');
  const int written =
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), size * 3, nullptr, nullptr);
  return text.substr(0, static_cast<std::size_t>(written));
}

inline bool IsInputTyped() { return ConsoleOf(STD_INPUT_HANDLE) != nullptr; }

inline bool PrintToConsole(std::FILE* stream, std::string_view text) {
  const HANDLE console = ConsoleOf(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
  if (console == nullptr) return false;
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  const int count = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size);
  DWORD written = 0;
  return WriteConsoleW(console, wide.data(), static_cast<DWORD>(count), &written, nullptr) != 0;
}

inline bool ReadTypedLine(std::string& line) {
  constexpr wchar_t kControlZ = 0x1A;
  std::wstring wide;
  wchar_t unit = 0;
  DWORD count = 0;
  while (ReadConsoleW(ConsoleOf(STD_INPUT_HANDLE), &unit, 1, &count, nullptr) != 0 && count == 1) {
    if (unit == kControlZ) return false;
    if (unit == L'\n') return line = ToUtf8(wide), true;
    wide += unit;
  }
  return false;
}

#else

inline bool IsInputTyped() { return isatty(STDIN_FILENO) != 0; }
inline bool PrintToConsole(std::FILE* /*stream*/, std::string_view /*text*/) { return false; }
inline bool ReadTypedLine(std::string& line) {
  return static_cast<bool>(std::getline(std::cin, line));
}

#endif

inline void Print(std::string_view text, std::FILE* stream = stdout) {
  if (!PrintToConsole(stream, text)) std::fwrite(text.data(), 1, text.size(), stream);
}

/// All the bytes of an input that isn't typed, or one more than `most`.
inline std::string ReadWholeInput(std::size_t most) {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
#endif
  std::string bytes;
  for (int byte = 0; bytes.size() <= most && (byte = std::getchar()) != EOF;)
    bytes += static_cast<char>(byte);
  return bytes;
}

/// Whether all that was printed has been written. A full disk shows only here.
inline bool FinishOutput() { return std::fflush(stdout) == 0 && std::ferror(stdout) == 0; }

}  // namespace tool
