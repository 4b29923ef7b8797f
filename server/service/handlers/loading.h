// From a request's puzzle to its rules, through the catalog and the cache.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "catalog/catalog.h"
#include "compiler/engine.h"
#include "language/problem.h"
#include "puzzled/v1/puzzle.pb.h"
#include "service/handlers/call.h"

namespace puzzled::service {

struct PuzzleFile {
  catalog::Entry entry;  // Of a source that came with the request, only the source.
  std::string file;      // What messages call it.
};

inline constexpr std::string_view kPuzzleSuffix = ".puzzle";

PuzzleFile NamedFile(catalog::Entry entry);

// These apply the caller's right to read.
bool CallerMayRead(const Call& call, std::string_view name);
PuzzleFile FindPuzzle(Call& call, std::string_view name);
PuzzleFile FindPuzzle(Call& call, const v1::PuzzleSpec& spec);

// Of `spec`, only the parameters are read. Throws `language::InputError` and `Stopped`.
std::shared_ptr<const compiler::Rules> LoadRules(Call& call, const PuzzleFile& puzzle,
                                                 const v1::PuzzleSpec& spec, Budget& budget);

// From a request's `start` and `start_state`.
language::StateInput ReadStart(const std::string& text, const google::protobuf::Struct& values);

}  // namespace puzzled::service
