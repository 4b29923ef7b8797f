#include "gateway/page.h"

#include <fmt/core.h>

#include <optional>
#include <span>
#include <system_error>
#include <utility>

#include "base/digest.h"
#include "base/folder.h"
#include "gateway/refusal.h"

namespace puzzled::gateway {

// Made by the build from client/web: each file's path and bytes.
std::span<const std::pair<std::string_view, std::string_view>> PageFiles();

namespace {

constexpr size_t kMaxPageFileBytes = 64 << 20;

constexpr std::pair<std::string_view, std::string_view> kContentTypes[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".map", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
};

std::string_view ContentTypeOf(std::string_view path) {
  for (const auto& [extension, type] : kContentTypes) {
    if (path.ends_with(extension)) return type;
  }
  return "application/octet-stream";
}

std::optional<std::string> BuiltInFile(std::string_view path) {
  for (const auto& [name, bytes] : PageFiles()) {
    if (name == path) return std::string(bytes);
  }
  return std::nullopt;
}

std::optional<std::string> FileUnder(const std::string& root, std::string_view path) try {
  std::optional<Folder> folder = Folder::Open(root);
  while (folder && !path.starts_with('.')) {
    const size_t slash = path.find('/');
    const std::string part(path.substr(0, slash));
    if (slash == std::string_view::npos) return folder->Read(part, kMaxPageFileBytes);
    folder = folder->Child(part);
    path.remove_prefix(slash + 1);
  }
  return std::nullopt;
} catch (const std::system_error&) {
  return std::nullopt;
}

}  // namespace

PageFile FindPageFile(std::string_view url_path, const std::string& web_root) {
  const std::string_view path = url_path.size() <= 1 ? "index.html" : url_path.substr(1);
  auto bytes = web_root.empty() ? BuiltInFile(path) : FileUnder(web_root, path);
  if (!bytes) {
    throw Refusal(404, "NOT_FOUND",
                  web_root.empty() && PageFiles().empty()
                      ? "this server was built without the page"
                      : "there is nothing at " + Quotable(url_path));
  }
  std::string etag = fmt::format("\"{}\"", Hex(Digest(*bytes).substr(0, 12)));
  return {std::move(*bytes), ContentTypeOf(path), std::move(etag)};
}

}  // namespace puzzled::gateway
