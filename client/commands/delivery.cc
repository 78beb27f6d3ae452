#include "client/commands/delivery.h"

#include "client/commands/out_file.h"

namespace kgp {

bool WritesToStdout(const ModelOptions& options) {
  return options.out_path.empty() || options.out_path == "-";
}

absl::Status CheckOut(const ModelOptions& options) {
  if (WritesToStdout(options)) return absl::OkStatus();
  return CheckOutFile(options.out_path, options.force, {options.model_path, options.data_path});
}

absl::Status Deliver(const ModelOptions& options, std::string_view what, const std::string& text,
                     Console& console, Readers readers) {
  if (WritesToStdout(options)) {
    console.Result(text);
  } else {
    KGP_RETURN_IF_ERROR(WriteOutFile(options.out_path, options.force, text, readers));
    console.Note(fmt::format("Saved the {} to {}", what, options.out_path));
  }
  return absl::OkStatus();
}

}  // namespace kgp
