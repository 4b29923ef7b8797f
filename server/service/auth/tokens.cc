#include "service/auth/tokens.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <cctype>

#include "base/digest.h"
#include "catalog/names.h"
#include "service/auth/tokens_file.h"

namespace puzzled::service {
namespace {

bool IsUnder(std::string_view folder, std::string_view puzzle_name) {
  return puzzle_name.starts_with(folder) && puzzle_name.substr(folder.size()).starts_with('/');
}

}  // namespace

// `MayWrite` and `MayRead` need not look for `..`, which the catalog refuses in any name.
bool MayWrite(const Identity& identity, std::string_view puzzle_name) {
  return identity.role == Role::kTeacher || IsUnder(identity.name, puzzle_name);
}

bool MayRead(const Identity& identity, std::string_view puzzle_name) {
  return puzzle_name.find('/') == std::string_view::npos ||
         IsUnder(catalog::kBuiltInFolder, puzzle_name) || MayWrite(identity, puzzle_name);
}

// A token is kept as its digest, so that the time of a comparison does not reveal its length.
struct Tokens::Holder {
  Identity identity;
  std::string digest;
};

Tokens::Tokens(std::string path) : path_(std::move(path)) { Reload(); }

void Tokens::Reload() {
  auto holders = std::make_shared<std::vector<Holder>>();
  for (TokenLine& line : ReadTokensFile(path_)) {
    holders->push_back({std::move(line.identity), Digest(line.token)});
  }
  const std::lock_guard lock(mutex_);
  holders_ = std::move(holders);
}

std::optional<Identity> Tokens::Authenticate(std::string_view authorization) const {
  constexpr std::string_view kScheme = "bearer ";
  const auto lower = [](unsigned char byte) { return std::tolower(byte); };
  const size_t begin = authorization.find_first_not_of(' ', kScheme.size());
  if (begin == std::string_view::npos ||
      !std::ranges::equal(authorization.substr(0, kScheme.size()), kScheme, {}, lower)) {
    return std::nullopt;
  }
  const size_t end = authorization.find_last_not_of(' ') + 1;
  const std::string digest = Digest(authorization.substr(begin, end - begin));

  const auto all = holders();
  const Holder* match = nullptr;
  for (const Holder& holder : *all) {
    if (CRYPTO_memcmp(holder.digest.data(), digest.data(), digest.size()) == 0) match = &holder;
  }
  return match != nullptr ? std::optional(match->identity) : std::nullopt;
}

size_t Tokens::size() const { return holders()->size(); }

std::shared_ptr<const std::vector<Tokens::Holder>> Tokens::holders() const {
  const std::lock_guard lock(mutex_);
  return holders_;
}

}  // namespace puzzled::service
