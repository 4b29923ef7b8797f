// What a puzzle declares, as the API's messages.
#pragma once

#include "model/puzzle.h"
#include "puzzled/v1/catalog.pb.h"

namespace puzzled::service {

// How a client is to get states: as named values, or as bits that it unpacks itself.
enum class StateForm : uint8_t { kNamed, kPacked };

void WriteHeader(const Puzzle::Header& header, v1::Puzzle& out);
void WriteDeclarations(const Puzzle& puzzle, v1::Puzzle& out);
void WriteVariables(const Puzzle& puzzle, StateForm form,
                    google::protobuf::RepeatedPtrField<v1::Variable>& out);

}  // namespace puzzled::service
