// What the checker needs to know of `collections.namedtuple`.
#pragma once

#include <string>
#include <vector>

#include "language/values/value.h"

namespace puzzled::language {

// Reads the fields from a list of texts, or from one text. Throws `ValueError` for anything else.
std::vector<std::string> FieldNames(const Value& fields);

}  // namespace puzzled::language
