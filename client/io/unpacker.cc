#include "client/io/unpacker.h"

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kInputBytes = size_t{1} << 16;
// Tables shrink some 3 to 100 times, and a run of one byte 1,000 times or more.
constexpr size_t kMostExpansion = 500;
constexpr size_t kAlwaysUnpacked = size_t{32} << 20;
constexpr size_t kMostEntries = 1000;
constexpr std::string_view kZipMagic = "PK\x03\x04";

absl::Status Damaged() { return BadInput("its compressed data is damaged or cut short"); }

std::string_view NameOf(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  return name == nullptr ? "" : name;
}

// A folder, or what macOS adds to an archive.
bool IsClutter(archive_entry* entry) {
  return archive_entry_filetype(entry) == AE_IFDIR || NameOf(entry).starts_with("__MACOSX/") ||
         NameOf(entry).ends_with(".DS_Store");
}

bool IsPartOfWorkbook(std::string_view name) {
  return name == "[Content_Types].xml" || name == "mimetype" || name.starts_with("xl/") ||
         name.starts_with("_rels/") || name.starts_with("docProps/");
}

}  // namespace

// What libarchive reads. zlib undoes gzip, since libarchive does not verify gzip's checksum.
class Unpacker::Input {
 public:
  explicit Input(int descriptor) : descriptor_(descriptor) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() { inflateEnd(&stream_); }

  absl::Status Start() {
    struct stat facts{};
    start_ = fstat(descriptor_, &facts) == 0 && S_ISREG(facts.st_mode)
                 ? lseek(descriptor_, 0, SEEK_CUR)
                 : -1;
    KGP_RETURN_IF_ERROR(Fill());
    is_zip_ = waiting_.starts_with(kZipMagic);
    is_gzip_ = waiting_.starts_with("\x1f\x8b");
    constexpr int kWithGzipHeader = 16;
    if (is_gzip_ && inflateInit2(&stream_, MAX_WBITS + kWithGzipHeader) != Z_OK) return Damaged();
    return absl::OkStatus();
  }

  bool is_zip() const { return is_zip_; }
  bool can_seek() const { return start_ >= 0; }
  size_t bytes_read() const { return bytes_read_; }

  // Empty at the end. It lasts until the next call.
  absl::StatusOr<std::string_view> Next() {
    if (is_gzip_) return Inflate();
    KGP_RETURN_IF_ERROR(Fill());
    return std::exchange(waiting_, {});
  }

  off_t Seek(off_t offset, int whence) {
    if (whence == SEEK_CUR) offset -= std::ssize(waiting_);
    waiting_ = {};
    const off_t place = lseek(descriptor_, whence == SEEK_SET ? start_ + offset : offset, whence);
    return place < start_ ? ARCHIVE_FATAL : place - start_;
  }

 private:
  absl::Status Fill() {
    if (!waiting_.empty()) return absl::OkStatus();
    size_t size = 0;
    while (size < raw_.size()) {
      const ssize_t count = read(descriptor_, &raw_[size], raw_.size() - size);
      if (count == 0) break;
      if (count < 0 && errno != EINTR)
        return BadInput("{}", std::generic_category().message(errno));
      if (count > 0) size += count;
    }
    bytes_read_ += size;
    waiting_ = {raw_.data(), size};
    return absl::OkStatus();
  }

  absl::StatusOr<std::string_view> Inflate() {
    inflated_.resize(kInputBytes);
    stream_.next_out = reinterpret_cast<Bytef*>(inflated_.data());
    stream_.avail_out = kInputBytes;
    while (stream_.avail_out == kInputBytes) {
      KGP_RETURN_IF_ERROR(Fill());
      // Another member may follow, as after cat a.gz b.gz. So may padding.
      if (is_between_members_ && !waiting_.starts_with('\x1f')) break;
      stream_.next_in = reinterpret_cast<Bytef*>(&raw_[waiting_.data() - raw_.data()]);
      stream_.avail_in = static_cast<uInt>(waiting_.size());
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result != Z_OK && result != Z_STREAM_END) return Damaged();
      waiting_.remove_prefix(waiting_.size() - stream_.avail_in);
      is_between_members_ = result == Z_STREAM_END;
      if (is_between_members_) inflateReset(&stream_);
    }
    return std::string_view(inflated_.data(), kInputBytes - stream_.avail_out);
  }

  int descriptor_;
  // Below zero for a pipe.
  off_t start_ = -1;
  size_t bytes_read_ = 0;
  std::string raw_ = std::string(kInputBytes, '\0');
  // The part of that which is not yet passed on.
  std::string_view waiting_;
  std::string inflated_;
  z_stream stream_{};
  bool is_zip_ = false;
  bool is_gzip_ = false;
  bool is_between_members_ = false;
};

class Unpacker::Archive {
 public:
  explicit Archive(int descriptor) : input_(descriptor) {}

  absl::StatusOr<std::string> Read(size_t size) {
    if (!handle_) KGP_RETURN_IF_ERROR(Start());
    if (!has_file_) return "";
    KGP_ASSIGN_OR_RETURN(std::string bytes, ReadEntry(size));
    if (bytes.size() == size) return bytes;
    // A pipe shows only now whether more files follow.
    has_file_ = false;
    if (input_.is_zip()) KGP_RETURN_IF_ERROR(CheckNoOtherFile());
    return bytes;
  }

 private:
  struct Closer {
    void operator()(archive* handle) const { archive_read_free(handle); }
  };

  absl::Status Start() {
    KGP_RETURN_IF_ERROR(input_.Start());
    KGP_RETURN_IF_ERROR(Open());
    if (!input_.is_zip() || !input_.can_seek()) return absl::OkStatus();
    KGP_RETURN_IF_ERROR(CheckNoOtherFile());
    input_.Seek(0, SEEK_SET);
    return Open();
  }

  // Stops at the start of the first file.
  absl::Status Open() {
    handle_.reset(archive_read_new());
    archive* handle = handle_.get();
    if (input_.is_zip()) {
      archive_read_support_format_zip(handle);
      if (input_.can_seek()) archive_read_set_seek_callback(handle, OnSeek);
    } else {
      archive_read_support_filter_bzip2(handle);
      archive_read_support_filter_xz(handle);
      archive_read_support_filter_zstd(handle);
      archive_read_support_format_raw(handle);
      archive_read_support_format_empty(handle);
    }
    archive_read_set_read_callback(handle, OnRead);
    archive_read_set_callback_data(handle, this);
    if (archive_read_open1(handle) != ARCHIVE_OK) return Fault();
    KGP_ASSIGN_OR_RETURN(has_file_, FindFile());
    return absl::OkStatus();
  }

  absl::StatusOr<bool> FindFile() {
    for (size_t entries = 0; entries < kMostEntries; ++entries) {
      archive_entry* entry = nullptr;
      const int result = archive_read_next_header(handle_.get(), &entry);
      if (result == ARCHIVE_EOF) return false;
      // A name that the locale cannot spell is only a warning.
      if (result < ARCHIVE_WARN) return Fault();
      if (IsPartOfWorkbook(NameOf(entry)))
        return BadInput(
            "it is an .xlsx or .ods workbook. Give it as a file, not packed again or piped, or "
            "save the sheet as CSV");
      if (archive_entry_is_encrypted(entry) != 0)
        return BadInput("it is a zip archive with a password. Unzip it");
      if (!IsClutter(entry)) return true;
      // Skipping would unpack it too, and with no limit.
      for (bool has_more = true; has_more;) {
        KGP_ASSIGN_OR_RETURN(const std::string bytes, ReadEntry(kInputBytes));
        has_more = !bytes.empty();
      }
    }
    return BadInput("it is a zip archive of many folders. Unzip it, and name the table");
  }

  absl::Status CheckNoOtherFile() {
    if (!has_file_ && unpacked_ == 0) return BadInput("it is a zip archive that holds no table");
    KGP_ASSIGN_OR_RETURN(const bool has_another, FindFile());
    return has_another
               ? BadInput("it is a zip archive of several files. Unzip it, and name the table")
               : absl::OkStatus();
  }

  absl::StatusOr<std::string> ReadEntry(size_t size) {
    std::string bytes(size, '\0');
    size_t filled = 0;
    while (filled < size) {
      const la_ssize_t count = archive_read_data(handle_.get(), &bytes[filled], size - filled);
      if (count < 0) return Fault();
      if (count == 0) break;
      filled += count;
    }
    bytes.resize(filled);
    unpacked_ += filled;
    KGP_RETURN_IF_ERROR(CheckExpansion(unpacked_));
    return bytes;
  }

  absl::Status CheckExpansion(size_t bytes) const {
    if (bytes <= kAlwaysUnpacked || bytes / kMostExpansion <= input_.bytes_read())
      return absl::OkStatus();
    return Error(
        absl::StatusCode::kResourceExhausted,
        "it expands over the limit of {} times its size. If it is a table, unpack it first",
        kMostExpansion);
  }

  absl::Status Fault() const {
    if (!input_fault_.ok()) return input_fault_;
    return input_.is_zip() ? BadInput(
                                 "it is a zip archive, or an .xlsx or .ods workbook, that is "
                                 "damaged or cut short")
                           : Damaged();
  }

  static la_ssize_t OnRead(archive* /*handle*/, void* self, const void** bytes) {
    auto& own = *static_cast<Archive*>(self);
    const absl::StatusOr<std::string_view> next = own.input_.Next();
    // Within gzip may be another stream, which takes much in and gives nothing out.
    own.passed_on_ += next.value_or("").size();
    own.input_fault_.Update(next.ok() ? own.CheckExpansion(own.passed_on_) : next.status());
    if (!next.ok() || !own.input_fault_.ok()) return ARCHIVE_FATAL;
    *bytes = next->data();
    return std::ssize(*next);
  }

  static la_int64_t OnSeek(archive* /*handle*/, void* self, la_int64_t offset, int whence) {
    return static_cast<Archive*>(self)->input_.Seek(offset, whence);
  }

  Input input_;
  absl::Status input_fault_;
  std::unique_ptr<archive, Closer> handle_;
  bool has_file_ = false;
  size_t passed_on_ = 0;
  size_t unpacked_ = 0;
};

Unpacker::Unpacker(int descriptor) : archive_(std::make_unique<Archive>(descriptor)) {}

Unpacker::~Unpacker() = default;

absl::StatusOr<std::string> Unpacker::Read(size_t size) { return archive_->Read(size); }

}  // namespace kgp
