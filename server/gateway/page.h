// The files of the web page.
#pragma once

#include <string>
#include <string_view>

namespace puzzled::gateway {

struct PageFile {
  std::string bytes;
  std::string_view content_type;
  std::string etag;
};

// The file at a URL's path: from the folder `web_root`, or if that is empty, from those built into
// the program. Throws `Refusal`.
PageFile FindPageFile(std::string_view url_path, const std::string& web_root);

}  // namespace puzzled::gateway
