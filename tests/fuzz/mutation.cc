#include "tests/fuzz/mutation.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include <google/protobuf/reflection.h>

#include "common/data/rows.h"
#include "common/expr/parse.h"
#include "common/expr/print.h"
#include "common/expr/wire.h"
#include "tests/fuzz/target.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace kgp::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

template <typename Number>
Number MutatedNumber(Number number, Random& random) {
  using Limits = std::numeric_limits<Number>;
  if (random.Chance(0.25)) {
    LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&number), sizeof(number), sizeof(number));
    return number;
  }
  if constexpr (std::is_floating_point_v<Number>) {
    const auto power = static_cast<Number>(std::pow(10, (40 * random.Unit()) - 20));
    return random.Pick(std::vector<Number>{
        0, 1, -number, number / 2, power, Limits::max(), Limits::lowest(), Limits::min(),
        Limits::denorm_min(), Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  } else {
    const auto small = static_cast<Number>(random.Below(64));
    return random.Pick(std::vector<Number>{0, 1, number - 1, number + 1, small, Limits::max()});
  }
}

// Changes a constant, or puts a part of a seed in the place of a subtree of its type.
Program MutatedProgram(Program program, Random& random) {
  const size_t root = random.Below(program.size());
  const std::span<float> constants = ConstantsOf(program[root]);
  if (!constants.empty() && random.Chance(0.8)) {
    float& constant = constants[random.Below(constants.size())];
    constant = MutatedNumber(constant, random);
    return program;
  }
  const Program& donor = random.Pick(SeedPrograms());
  std::vector<Subtree> parts;
  for (size_t node = 0; node < donor.size(); ++node) {
    const Subtree part = SubtreeAt(donor, node);
    if (TypeOf(part) == TypeOf(SubtreeAt(program, root))) parts.push_back(part);
  }
  return parts.empty() ? donor : ReplaceSubtree(program, root, random.Pick(parts));
}

// Draws rows with repeats, at times enough of them to be cut into cells.
Rows Resampled(const Rows& rows, Random& random) {
  std::vector<uint32_t> numbers(1 + random.Below(random.Chance(0.1) ? 150 : 20));
  for (uint32_t& number : numbers) number = static_cast<uint32_t>(random.Below(rows.count()));
  return Gather(rows, numbers);
}

// Programs and rows have lists that must change in step.
bool MutateAsWhole(Message& message, Random& random) {
  if (auto* wire = dynamic_cast<v1::Program*>(&message)) {
    const absl::StatusOr<Program> program = ProgramFromProto(*wire);
    if (program.ok()) *wire = ProgramToProto(MutatedProgram(*program, random));
    return program.ok();
  }
  if (auto* wire = dynamic_cast<v1::Rows*>(&message); wire != nullptr && random.Chance(0.3)) {
    const absl::StatusOr<Rows> rows = RowsFromProto(*wire);
    if (rows.ok()) *wire = RowsToProto(Resampled(*rows, random));
    return rows.ok();
  }
  return false;
}

struct Field {
  Message* owner;
  const FieldDescriptor* descriptor;

  const Reflection& reflection() const { return *owner->GetReflection(); }
};

void ListFields(Message& message, std::vector<Field>& fields) {
  const Reflection& reflection = *message.GetReflection();
  for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
    const FieldDescriptor* field = message.GetDescriptor()->field(index);
    fields.push_back({&message, field});
    if (field->message_type() == nullptr) continue;
    if (field->is_repeated()) {
      for (int entry = 0; entry < reflection.FieldSize(message, field); ++entry)
        ListFields(*reflection.MutableRepeatedMessage(&message, field, entry), fields);
    } else if (reflection.HasField(message, field)) {
      ListFields(*reflection.MutableMessage(&message, field), fields);
    }
  }
}

template <typename Value>
Value MutatedValue(const Value& value, Random& random) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return MutatedNumber(value, random);
  } else {
    return MutatedText(value, value.size() + 32, random);
  }
}

template <typename Value>
void MutateValues(const Field& field,
                  Value (Reflection::*get)(const Message&, const FieldDescriptor*) const,
                  void (Reflection::*set)(Message*, const FieldDescriptor*, Value) const,
                  Random& random) {
  const Reflection& reflection = field.reflection();
  if (!field.descriptor->is_repeated()) {
    const Value value = (reflection.*get)(*field.owner, field.descriptor);
    (reflection.*set)(field.owner, field.descriptor, MutatedValue(value, random));
    return;
  }
  const auto list = reflection.GetMutableRepeatedFieldRef<Value>(field.owner, field.descriptor);
  if (list.empty() || random.Chance(0.1)) list.Add(Value{});
  const auto place = static_cast<int>(random.Below(list.size()));
  const Value value = MutatedValue(list.Get(place), random);
  list.Set(place, value);
  // Sums overflow, and ties arise, only when many entries are alike.
  if (random.Chance(0.2)) {
    for (int other = 0; other < list.size(); ++other) list.Set(other, value);
  }
}

void AddMessage(const Field& field, Random& random) {
  const Reflection& reflection = field.reflection();
  if (!field.descriptor->is_repeated()) {
    Mutate(*reflection.MutableMessage(field.owner, field.descriptor), random);
    return;
  }
  const int count = reflection.FieldSize(*field.owner, field.descriptor);
  Message& added = *reflection.AddMessage(field.owner, field.descriptor);
  if (count == 0) return;
  const auto twin = static_cast<int>(random.Below(count));
  added.CopyFrom(reflection.GetRepeatedMessage(*field.owner, field.descriptor, twin));
}

void Shrink(const Field& field) {
  const Reflection& reflection = field.reflection();
  if (field.descriptor->is_repeated() && reflection.FieldSize(*field.owner, field.descriptor) > 0) {
    reflection.RemoveLast(field.owner, field.descriptor);
  } else {
    reflection.ClearField(field.owner, field.descriptor);
  }
}

void MutateField(const Field& field, Random& random) {
  switch (field.descriptor->cpp_type()) {
    case FieldDescriptor::CPPTYPE_UINT32:
      return MutateValues(field, &Reflection::GetUInt32, &Reflection::SetUInt32, random);
    case FieldDescriptor::CPPTYPE_UINT64:
      return MutateValues(field, &Reflection::GetUInt64, &Reflection::SetUInt64, random);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return MutateValues(field, &Reflection::GetFloat, &Reflection::SetFloat, random);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return MutateValues(field, &Reflection::GetDouble, &Reflection::SetDouble, random);
    case FieldDescriptor::CPPTYPE_STRING:
      return MutateValues(field, &Reflection::GetString, &Reflection::SetString, random);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return AddMessage(field, random);
    default:
      // Enums and flags are one byte, which MutatedBytes changes well enough.
      return;
  }
}

// Some faults need several extreme numbers at once. Each field gets the same draws.
void MutateDoublesAlike(const std::vector<Field>& fields, const Random& random) {
  for (const Field& field : fields) {
    if (field.descriptor->cpp_type() != FieldDescriptor::CPPTYPE_DOUBLE) continue;
    Random draws = random;
    MutateField(field, draws);
  }
}

}  // namespace

std::string MutatedBytes(std::string bytes, size_t max_size) {
  const size_t size = std::min(bytes.size(), max_size);
  bytes.resize(max_size);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, max_size));
  return bytes;
}

std::string MutatedText(const std::string& text, size_t max_size, Random& random) {
  const absl::StatusOr<Program> program = ParseSubtree(text);
  if (program.ok() && random.Chance(0.5)) return PrintProgram(MutatedProgram(*program, random));
  return MutatedBytes(text, max_size);
}

void Mutate(Message& message, Random& random) {
  if (message.GetDescriptor()->field_count() == 0) return;
  std::vector<Field> fields;
  ListFields(message, fields);
  const Field field = random.Pick(fields);
  if (random.Chance(0.7) && MutateAsWhole(*field.owner, random)) return;
  if (random.Chance(0.1)) {
    Shrink(field);
  } else if (random.Chance(0.1)) {
    MutateDoublesAlike(fields, random);
  } else {
    MutateField(field, random);
  }
}

}  // namespace kgp::fuzz
