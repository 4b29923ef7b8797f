// One function for each call of services.proto. Each reads its request and sends its answers.
#pragma once

namespace puzzled::service {

class Call;
using Handler = void (*)(Call&);

// In search_handlers.cc.
void HandleSolve(Call& call);
void HandleExplore(Call& call);
void HandleListStrategies(Call& call);

// In grading_handlers.cc.
void HandleVerify(Call& call);
void HandleAudit(Call& call);
void HandleListMoves(Call& call);

// In catalog_handlers.cc.
void HandleListPuzzles(Call& call);
void HandleGetPuzzle(Call& call);
void HandleCheckPuzzle(Call& call);
void HandleDecodeSource(Call& call);
void HandlePutPuzzle(Call& call);
void HandleDeletePuzzle(Call& call);

}  // namespace puzzled::service
