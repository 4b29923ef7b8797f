#include "service/wire/state_writer.h"

#include <bit>

#include "service/wire/enums.h"

namespace puzzled::service {
namespace {

static_assert(std::endian::native == std::endian::little, "a packed state is sent as it is held");

// As many as a class would follow by eye, unless they are large.
constexpr size_t kMaxPossibleStates = 64;
constexpr size_t kMaxPossibleBytes = 128 << 10;

// The most that a number, or the wrapping of a text or a list, takes in a message.
constexpr size_t kValueBytes = 11;
constexpr int64_t kLargestExactNumber = int64_t{1} << 53;

// Takes what it writes out of `room`, and stops when that is not enough.
bool WriteValue(const language::Value& value, size_t& room, google::protobuf::Value& out) {
  const size_t bytes = kValueBytes + (value.is_text() ? value.text().size() : 0);
  if (bytes > room) return false;
  room -= bytes;
  if (value.is_list()) {
    google::protobuf::ListValue& list = *out.mutable_list_value();
    for (const language::Value& item : value.items()) {
      if (!WriteValue(item, room, *list.add_values())) return false;
    }
  } else if (value.is_text()) {
    out.set_string_value(std::string(value.text()));
  } else if (value.is_bool()) {
    out.set_bool_value(value.boolean());
  } else if (value.integer() > kLargestExactNumber || value.integer() < -kLargestExactNumber) {
    out.set_string_value(std::to_string(value.integer()));
  } else {
    out.set_number_value(value.number());
  }
  return true;
}

void WriteDomain(const language::Domain& domain, size_t& room, v1::Variable& out) {
  using Form = language::Domain::Form;
  out.set_domain(Clip(domain.Text(), 200));
  out.set_boolean(domain.form == Form::kBool);
  if (domain.form == Form::kRange) {
    out.set_min(domain.low);
    out.set_max(domain.high());
  }
  if (domain.form != Form::kList) return;
  for (const language::Value& value : domain.values.items()) {
    if (WriteValue(value, room, *out.add_values())) continue;
    out.mutable_values()->RemoveLast();
    out.set_values_truncated(true);
    return;
  }
}

}  // namespace

void WriteVariables(const language::Instance& instance, bool packed,
                    google::protobuf::RepeatedPtrField<v1::Variable>& out) {
  // A packed state cannot be read without the whole of each list.
  size_t room = packed ? 2 * kMaxListBytes : kMaxWordsBytes;
  for (const language::Variable& variable : instance.variables()) {
    v1::Variable& written = *out.Add();
    written.set_name(variable.name);
    for (const size_t length : variable.dimensions) written.add_shape(length);
    WriteDomain(variable.domain, room, written);
    written.set_bits(variable.width);
    for (size_t cell = 0; packed && cell < variable.cells; ++cell) {
      written.add_bit_offsets(variable.WordOf(cell) * 64 + variable.ShiftOf(cell));
    }
  }
}

bool StateWriter::WriteValues(States state, google::protobuf::Struct& out) const {
  size_t room = kMaxNamedStateBytes;
  for (const language::Variable& variable : instance_.variables()) {
    room -= std::min(room, variable.name.size());
    const language::Value value = variable.Unpack(state.data());
    if (!WriteValue(value, room, (*out.mutable_fields())[variable.name])) return false;
  }
  return true;
}

void StateWriter::WritePicture(States state, v1::Picture& out) const {
  language::Picture picture = instance_.Draw(state, budget_);
  out.set_truncated(picture.truncated);
  for (size_t block = 0; block < picture.blocks.size(); ++block) {
    for (std::vector<std::string>& cells : picture.blocks[block].rows) {
      v1::PictureRow& row = *out.add_rows();
      row.set_block(block);
      row.set_line(picture.blocks[block].is_text);
      for (std::string& cell : cells) row.add_cells(std::move(cell));
    }
  }
}

void StateWriter::WritePossible(States belief, bool pictures, v1::PossibleStates& out) const {
  out.set_count(beliefs_->MemberCount(belief));
  size_t bytes = 0;
  for (const State& member : beliefs_->Members(belief, kMaxPossibleStates)) {
    google::protobuf::Struct values;
    if (bytes > kMaxPossibleBytes || !WriteValues(member, values)) return;
    bytes += values.ByteSizeLong();
    *out.add_states() = std::move(values);
    if (!pictures) continue;
    v1::Picture& picture = *out.add_pictures();
    WritePicture(member, picture);
    bytes += picture.ByteSizeLong();
  }
}

void StateWriter::WritePacked(States state, v1::Node& out) const {
  std::string& bytes = *out.mutable_packed_state();
  const auto append = [&](States words) {
    bytes.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  };
  if (beliefs_ == nullptr) {
    append(state);
    return;
  }
  out.mutable_possible()->set_count(beliefs_->MemberCount(state));
  for (const State& member : beliefs_->Members(state, kMaxPossibleStates)) append(member);
}

void StateWriter::WritePosition(States state, bool picture, v1::Position& out) const {
  Write(state, picture, out);
  out.set_text(Text(state));
  if (model_.traits().kind == Kind::kGame) out.set_turn(model_.Turn(state));
}

std::string StateWriter::Text(States state) const { return Clip(model_.StateText(state), 2000); }

void WriteStatus(Status status, const std::optional<Reason>& reason, v1::Position& out) {
  out.set_status(kStatuses.ToWire(status));
  if (!reason) return;
  out.set_why(Clip(reason->why));
  out.set_line(reason->line);
}

void WriteStatus(Model& model, States state, v1::Position& out) {
  const Status status = model.TestOne(state);
  std::optional<Reason> reason;
  if (status != Status::kOpen) reason = model.WhyStatus(state);
  WriteStatus(status, reason, out);
}

}  // namespace puzzled::service
