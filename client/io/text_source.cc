#include "client/io/text_source.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/io/unpacker.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kBlockBytes = size_t{1} << 18;

absl::Status CheckIsText(std::string_view start, bool has_encoding) {
  constexpr std::array<std::array<std::string_view, 3>, 3> kKinds = {{
      {"PK\x03\x04", "an .xlsx or .ods workbook, or a zip archive",
       "Save the sheet as CSV, or unzip the archive"},
      {"\xD0\xCF\x11\xE0", "an .xls workbook", "Save the sheet as CSV"},
      {"PAR1\x15", "a Parquet file",
       R"(Convert it, as with pandas.read_parquet(...).to_csv("table.csv", index=False))"},
  }};
  for (const auto& [magic, kind, way_out] : kKinds) {
    if (start.starts_with(magic))
      return BadInput("it is {}, and kgp reads text. {}", kind, way_out);
  }
  const bool has_zero = start.substr(0, start.find('\n')).find('\0') != std::string_view::npos;
  return has_zero && !has_encoding ? BadInput("{}", kNotUtf8) : absl::OkStatus();
}

absl::Status SystemError() { return BadInput("{}", std::generic_category().message(errno)); }

}  // namespace

class TextSource::Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() {
    if (descriptor_ >= 0) close(descriptor_);
    if (converter_ != nullptr) iconv_close(converter_);
  }

  absl::Status Open(const std::string& path, const std::string& encoding) {
    descriptor_ = path == kStandardInput ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    struct stat facts{};
    if (descriptor_ < 0 || fstat(descriptor_, &facts) != 0) return SystemError();
    can_rewind_ = S_ISREG(facts.st_mode);
    if (can_rewind_) start_ = lseek(descriptor_, 0, SEEK_CUR);
    unpacker_ = std::make_unique<Unpacker>(descriptor_);
    if (encoding.empty()) return absl::OkStatus();
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1)
      return BadInput("there is no encoding {}. iconv --list names them all", Quoted(encoding));
    converter_ = converter;
    return absl::OkStatus();
  }

  bool can_rewind() const { return can_rewind_; }

  absl::Status Rewind() {
    if (converter_ != nullptr) iconv(converter_, nullptr, nullptr, nullptr, nullptr);
    unconverted_.clear();
    unpacker_ = std::make_unique<Unpacker>(descriptor_);
    is_at_start_ = true;
    return lseek(descriptor_, start_, SEEK_SET) == start_ ? absl::OkStatus() : SystemError();
  }

  absl::StatusOr<std::string> Next() {
    KGP_ASSIGN_OR_RETURN(std::string bytes, unpacker_->Read(kBlockBytes));
    if (std::exchange(is_at_start_, false))
      KGP_RETURN_IF_ERROR(CheckIsText(bytes, converter_ != nullptr));
    if (converter_ == nullptr) return bytes;
    return Convert(bytes, /*is_last=*/bytes.size() < kBlockBytes);
  }

 private:
  absl::StatusOr<std::string> Convert(const std::string& bytes, bool is_last) {
    unconverted_ += bytes;
    // The rest is for a letter that iconv held back, in case an accent followed.
    std::string text((4 * unconverted_.size()) + 64, '\0');
    char* from = unconverted_.data();
    char* to = text.data();
    size_t left = unconverted_.size();
    size_t room = text.size();
    // EINVAL means that a character goes on in the next block.
    if (iconv(converter_, &from, &left, &to, &room) == SIZE_MAX && (errno != EINVAL || is_last))
      return BadInput("it is not text in the encoding that --encoding names");
    if (is_last) iconv(converter_, nullptr, nullptr, &to, &room);
    unconverted_.erase(0, unconverted_.size() - left);
    text.resize(text.size() - room);
    return text;
  }

  int descriptor_ = -1;
  off_t start_ = 0;
  std::unique_ptr<Unpacker> unpacker_;
  bool is_at_start_ = true;
  iconv_t converter_ = nullptr;
  std::string unconverted_;
  bool can_rewind_ = false;
};

std::string FileName(const std::string& path) {
  if (IsFramePath(path)) return Printable(path.substr(kFrameFolder.size()));
  return path == kStandardInput ? "standard input" : Printable(path);
}

std::string LineOf(const std::string& path, size_t line) {
  if (!IsFramePath(path)) return fmt::format("{}, line {}", FileName(path), line);
  if (line < kFirstLineOfFrame) return FileName(path);
  return fmt::format("{}, row {}", FileName(path), line - kFirstLineOfFrame);
}

std::string OnLine(const std::string& path, size_t line) {
  return IsFramePath(path) ? fmt::format("in row {}", line - kFirstLineOfFrame)
                           : fmt::format("on line {}", line);
}

absl::Status TooManyRows(const std::string& path, size_t line, size_t most_rows) {
  return BadInput(
      "{}: the rows so far are over the limit of {} for this kind of model. Use a sample of them",
      LineOf(path, line), Grouped(most_rows));
}

std::string TableName(const std::string& path) {
  if (path == kStandardInput) return "stdin";
  const std::filesystem::path stem = std::filesystem::path(path).stem();
  constexpr auto kPacked = std::to_array<std::string_view>({".gz", ".bz2", ".xz", ".zst", ".zip"});
  const auto is_ending = [&path](std::string_view ending) { return path.ends_with(ending); };
  return std::ranges::any_of(kPacked, is_ending) ? stem.stem() : stem;
}

TextSource::TextSource(std::string path)
    : path_(std::move(path)), decoder_(std::make_unique<Decoder>()) {}

TextSource::~TextSource() = default;

absl::StatusOr<std::unique_ptr<TextSource>> TextSource::Open(const std::string& path,
                                                             const std::string& encoding) {
  std::unique_ptr<TextSource> source(new TextSource(path));
  KGP_RETURN_IF_ERROR(At("cannot read " + FileName(path), source->decoder_->Open(path, encoding)));
  return source;
}

absl::StatusOr<std::string> TextSource::BlockAt(size_t offset, Pass pass) {
  if (offset < seen_.size()) return seen_.Read(offset);
  if (offset == 0 && decoder_->can_rewind()) KGP_RETURN_IF_ERROR(decoder_->Rewind());
  KGP_RETURN_IF_ERROR(fault_);
  absl::StatusOr<std::string> next = decoder_->Next();
  const bool is_too_large = absl::IsResourceExhausted(next.status());
  if (is_too_large) next = BadInput("{}", MessageOf(next.status()));
  if (is_too_large || !decoder_->can_rewind()) fault_ = next.status();
  KGP_ASSIGN_OR_RETURN(std::string block, std::move(next));
  if (pass == Pass::kMoreFollow && !decoder_->can_rewind())
    KGP_RETURN_IF_ERROR(seen_.Append(block));
  return block;
}

absl::Status TextSource::Read(Pass pass,
                              const std::function<absl::Status(std::string_view)>& consume) {
  for (size_t offset = 0;;) {
    KGP_ASSIGN_OR_RETURN(const std::string block,
                         At("cannot read " + FileName(path_), BlockAt(offset, pass)));
    if (block.empty()) return absl::OkStatus();
    const absl::Status status = consume(offset == 0 ? WithoutByteOrderMark(block) : block);
    if (!status.ok()) return status == SeenEnough() ? absl::OkStatus() : status;
    offset += block.size();
  }
}

}  // namespace kgp
