// Any file is refused with a message, or gives finite rows that its own schema can read again.
#include <algorithm>

#include "client/io/examples.h"
#include "common/base/text.h"
#include "common/data/schema.h"
#include "tests/client/io/workbook_files.h"
#include "tests/fuzz/target.h"
#include "tests/support/scratch_folder.h"

namespace kgp::fuzz {
namespace {

void RunTableText(const std::string& text) {
  const ScratchFolder folder;
  const std::string path = folder.Write("t.csv", text);
  const absl::StatusOr<TrainingData> data = ReadTrainingData(path, {}, {}, Reading::kAnyTarget);
  if (!data.ok()) {
    Require(IsUtf8(MessageOf(data.status())), "a message is text");
    return;
  }
  RequireOk(CheckSchema(data->schema));
  RequireOk(RowsFromProto(RowsToProto(data->training)).status());
  const ExampleFile file{path, {}, [](const v1::Diagnostic&) {}};
  // Fewer columns may leave a notation in doubt, but must never give other rows.
  const absl::StatusOr<Examples> again = ReadExamples(file, data->schema);
  if (!again.ok()) return;
  for (size_t feature = 0; feature < data->training.features(); ++feature) {
    Require(std::ranges::equal(again->rows.column(feature), data->training.column(feature)),
            "a model reads its own training file as the search did");
  }
}

std::vector<std::string> TableSeeds() {
  const std::string exported =
      "Title\r\n;d;p;y\r\n0;31.01.2024;5 %;1.234,5 €\r\n1;01.02.2024 09:30;6%;2\r\n2;-;7%;3\r\n"
      "3;;8%;4\r\n4;;9%;5\r\nTotal;;;9\r\n";
  const std::string arff =
      "% note\n@relation r\n@attribute 'a b' real\n@attribute c {0,1,'x\\'y'}\n@attribute y real\n"
      "@data\n1,0,2\n?,'x\\'y',3 % note\n{0 4, 2 5}\n5 1 6\n{1 1, 2 7}\n";
  const std::string commented =
      "# note, \"open\n# t size y\n# h in kg\n-----\n14:30 12\" 1\n9:05:01 3\" 2\n# note\n"
      "0:10 12\" 3\n23:59 3\" 4\n1:00 3\" 5\n";
  const std::string timed =
      "c,t,y\n-,(s),kg\nEU,1 day 0:00:01,1\nNA,2:30 PM,2\neu,-0:01,3\n2.0,,4\n2,0:00:01.5,5\n"
      "AS\u00A0,1:00,6\n";
  return {"a,town,y\n1.5,x,2\n,\"y, z\",3\n4,x,NA\n5,x,1e3\n6,x,7\n7,x,8\n",
          exported,
          "1 yes 1/13/24\t2\n? no 2/1/24 3\n3 no 2/2/24 (4)\n4 no 2/3/24 $5\n5 no 2/4/24 6\n",
          "a,y\n1,yes\n2,None\n3,\n4,Yes\n5,yes\n6,no\n",
          arff,
          commented,
          timed,
          "# sparse\n+1 1:0.5 3:2\n-1 qid:1 2:1e3 # note\n1\n-1 0:-4 3:7\n1 3:1\n"};
}

// The zip archive's checksums would stop every change, so the input is a sheet's XML.
void RunSheet(const std::string& xml) {
  constexpr size_t kMostBytes = 16'384;
  if (xml.size() > kMostBytes) return;
  RunTableText(xml.starts_with("<table-row") ? Ods(xml) : XlsxOfPart(xml));
}

std::vector<std::string> SheetSeeds() {
  std::string xlsx = "<w><sheetData>";
  std::string ods;
  for (int row = 1; row < 9; ++row) {
    xlsx += fmt::format(
        R"(<row r="{0}"><c r="A{0}"><v>{0}.5</v></c><c t="inlineStr"><is><t>a</t></is></c>)"
        R"(<c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c><f>SUM(A1:A2)</f><v>{0}</v></c></row>)",
        row);
    ods += fmt::format(
        R"(<table-row number-rows-repeated="2"><table-cell number-rows-spanned="2"><p>a<s c="2"/></p></table-cell>)"
        R"(<table-cell o:value-type="date" o:date-value="2024-01-0{0}"/>)"
        R"(<table-cell o:value-type="time" o:time-value="PT{0}H"/>)"
        R"(<table-cell o:value-type="percentage" o:value="0.{0}"/></table-row>)",
        row);
  }
  return {xlsx + R"(</sheetData><mergeCell ref="B1:B2"/></w>)", ods};
}

}  // namespace

Target WorkbookTarget() { return {"workbook", SheetSeeds, RunSheet}; }

Target TableTarget() { return {"table", TableSeeds, RunTableText}; }

}  // namespace kgp::fuzz
