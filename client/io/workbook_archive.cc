#include "client/io/workbook_archive.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <system_error>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <archive.h>
#include <archive_entry.h>
#include <expat.h>

#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

constexpr size_t kXmlBlockBytes = size_t{1} << 18;
// Expat holds a whole tag, and each open one.
constexpr size_t kLongestTag = size_t{4} << 20;
constexpr size_t kDeepestTag = 200;
constexpr size_t kMostParts = 100'000;
constexpr char kAfterNamespace = '|';

using Zip = std::unique_ptr<archive, decltype(&archive_read_free)>;

std::string_view LocalName(std::string_view name) {
  return name.substr(name.rfind(kAfterNamespace) + 1);
}

absl::Status ZipFault(const Zip& zip) {
  const char* cause = archive_error_string(zip.get());
  return DamagedWorkbook(cause == nullptr ? "it ends early"
                                          : std::string(absl::StripAsciiWhitespace(cause)));
}

// By the directory at its end, which a file that was cut short lacks.
absl::StatusOr<Zip> OpenZip(const std::string& path) {
  Zip zip(archive_read_new(), &archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_filename(zip.get(), path.c_str(), kXmlBlockBytes) != ARCHIVE_OK)
    return DamagedWorkbook("its list of parts is missing, as in a file that was cut short");
  return zip;
}

// Null at the end.
absl::StatusOr<archive_entry*> NextPart(const Zip& zip) {
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(zip.get(), &entry);
  if (result == ARCHIVE_EOF) return nullptr;
  if (result < ARCHIVE_WARN) return ZipFault(zip);
  return entry;
}

std::string PartName(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  return absl::AsciiStrToLower(name == nullptr ? "" : name);
}

class XmlParser {
 public:
  XmlParser(const std::string& part, XmlReader& reader) : part_(part), reader_(reader) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), &OnOpen, &OnClose);
    XML_SetCharacterDataHandler(parser_.get(), &OnText);
    XML_SetStartDoctypeDeclHandler(parser_.get(), &OnDoctype);
  }

  // An empty block is the end.
  absl::Status Feed(std::string_view block) {
    pending_ += block.size();
    const XML_Status result = XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()),
                                        static_cast<int>(block.empty()));
    KGP_RETURN_IF_ERROR(status_);
    if (result != XML_STATUS_OK) return Fault(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    return pending_ > kLongestTag ? Fault("a tag has no end") : absl::OkStatus();
  }

 private:
  absl::Status Fault(std::string_view cause) const {
    return DamagedWorkbook(fmt::format("{}: {}", part_, cause));
  }

  // Expat may call again after it is told to stop.
  template <typename Step>
  static void Handle(void* data, const Step& step) {
    XmlParser& self = *static_cast<XmlParser*>(data);
    if (!self.status_.ok()) return;
    self.pending_ = 0;
    self.status_ = step(self);
    if (!self.status_.ok()) XML_StopParser(self.parser_.get(), XML_FALSE);
  }

  static void OnOpen(void* data, const char* name, const char** attributes) {
    Handle(data, [=](XmlParser& self) {
      return ++self.depth_ > kDeepestTag ? self.Fault("tags lie too deep")
                                         : self.reader_.Open({LocalName(name), attributes});
    });
  }

  static void OnClose(void* data, const char* name) {
    Handle(data, [=](XmlParser& self) {
      --self.depth_;
      return self.reader_.Close(LocalName(name));
    });
  }

  static void OnText(void* data, const char* text, int size) {
    Handle(data,
           [=](XmlParser& self) { return self.reader_.Text({text, static_cast<size_t>(size)}); });
  }

  // No workbook has one, and its entities could expand without bound.
  static void OnDoctype(void* data, const char* /*name*/, const char* /*system*/,
                        const char* /*id*/, int /*has_subset*/) {
    Handle(data, [](XmlParser& self) { return self.Fault("it declares a document type"); });
  }

  const std::string& part_;
  XmlReader& reader_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{
      XML_ParserCreateNS(nullptr, kAfterNamespace), &XML_ParserFree};
  absl::Status status_;
  size_t depth_ = 0;
  // Since the last tag or text.
  size_t pending_ = 0;
};

}  // namespace

std::string_view XmlTag::Get(std::string_view attribute, std::string_view space) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    const std::string_view name = pair[0];
    if (name.ends_with(attribute) && LocalName(name) == attribute &&
        name.find(space) != std::string_view::npos) {
      return pair[1];
    }
  }
  return {};
}

std::optional<size_t> XmlTag::Count(std::string_view attribute) const {
  const std::string_view text = Get(attribute);
  size_t count = 0;
  if (!absl::SimpleAtoi({text.data(), text.size()}, &count)) return std::nullopt;
  return count;
}

bool XmlTag::IsTrue(std::string_view attribute) const {
  const std::string_view text = Get(attribute);
  return text == "1" || text == "true";
}

absl::Status DamagedWorkbook(std::string_view cause) {
  return BadInput(
      "the workbook is damaged ({}). Get the file again, or open it in a spreadsheet and save it",
      Printable(cause));
}

absl::StatusOr<WorkbookArchive> WorkbookArchive::Open(const std::string& path) {
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  if (error) return BadInput("{}", error.message());
  WorkbookArchive book;
  book.path_ = path;
  book.most_bytes_ =
      std::clamp(kMaxWorkbookExpansion * size, kSmallWorkbookBytes, kMaxWorkbookBytes);
  KGP_ASSIGN_OR_RETURN(const Zip zip, OpenZip(path));
  for (size_t count = 0; count < kMostParts; ++count) {
    KGP_ASSIGN_OR_RETURN(archive_entry * entry, NextPart(zip));
    if (entry == nullptr) return book;
    book.parts_.insert(PartName(entry));
  }
  return DamagedWorkbook(fmt::format("it has over {} parts", Grouped(kMostParts)));
}

bool WorkbookArchive::Has(const std::string& part) const {
  return parts_.contains(absl::AsciiStrToLower(part));
}

absl::Status WorkbookArchive::ExpandsTooFar() const {
  return BadInput(
      "the workbook expands to over {}, the limit for a file of its size. Save the sheet as CSV",
      Mebibytes(most_bytes_));
}

absl::Status WorkbookArchive::Read(const std::string& part, XmlReader& reader) {
  KGP_ASSIGN_OR_RETURN(const Zip zip, OpenZip(path_));
  const std::string wanted = absl::AsciiStrToLower(part);
  archive_entry* entry = nullptr;
  while (entry == nullptr || PartName(entry) != wanted) {
    KGP_ASSIGN_OR_RETURN(entry, NextPart(zip));
    if (entry == nullptr) return DamagedWorkbook(part + " is missing");
  }
  // The stated size spares the work. It may be false, so the bytes are counted too.
  if (static_cast<size_t>(archive_entry_size(entry)) > most_bytes_ - bytes_) return ExpandsTooFar();
  XmlParser parser(part, reader);
  std::vector<char> block(kXmlBlockBytes);
  for (la_ssize_t size = 1; size > 0;) {
    size = archive_read_data(zip.get(), block.data(), block.size());
    if (size < 0) return ZipFault(zip);
    bytes_ += size;
    if (bytes_ > most_bytes_) return ExpandsTooFar();
    KGP_RETURN_IF_ERROR(parser.Feed({block.data(), static_cast<size_t>(size)}));
  }
  return absl::OkStatus();
}

}  // namespace kgp
