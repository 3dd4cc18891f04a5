// What the rest needs of a place for files. tests/storage/test_contract.py starts a server and runs this on S3 too.
#include <algorithm>
#include <filesystem>
#include <future>
#include <ranges>

#include "base/strings.h"
#include "storage/storage.h"
#include "support/checks.h"

namespace headwater {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;
using Entry = Storage::Entry;

Remote remote_for_this_test() {
  const char* url = std::getenv("HEADWATER_CONTRACT_STORAGE");  // NOLINT(concurrency-mt-unsafe)
  if (url == nullptr) return {};
  const auto* test = testing::UnitTest::GetInstance()->current_test_info()->name();
  return {replace_all(url, "?", fmt::format("/{}?", test)), 1 << 20};
}

std::string text_of(const File& file) {
  const Bytes bytes = file.read(0, file.size());
  return std::string(bytes.view());
}

class StorageContract : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(std::string_view name, std::string_view bytes) const {
    const File file = files.create(name, File::Mode::replace);
    file.write(0, bytes);
    file.sync();
  }

  const Path folder = Path(testing::TempDir()) / fmt::format("headwater-storage-{}", getpid());
  const Remote remote = remote_for_this_test();
  const Storage files{folder / "ours", remote};
  const Storage elsewhere{folder / (remote.url.empty() ? "ours" : "theirs"), remote};  // on S3, with its own cache
};

TEST_F(StorageContract, WhatIsPutIsThereForAll) {
  const std::string name = "staging/2024-03-05T10:00:00Z_job/삼성 a+b%20.json";
  for (const std::string& bytes : {std::string("a\0b", 3), std::string(), std::string("again")}) {
    files.put(name, bytes);
    EXPECT_EQ(text_of(elsewhere.open(name)), bytes);
    EXPECT_THAT(elsewhere.walk("staging"), ElementsAre(Entry{name, std::ssize(bytes)}));
    EXPECT_EQ(elsewhere.size(name), std::ssize(bytes));
  }
}

TEST_F(StorageContract, FoldersAreListedInOrderAndByWholeNames) {
  for (const auto* name : {"raw/b/2", "raw/b/1", "raw/a", "raw/bb/1", "raws/1"}) files.put(name, "xy");
  EXPECT_THAT(files.list("raw"), ElementsAre("a", "b", "bb"));
  EXPECT_THAT(files.walk("raw/b"), ElementsAre(Entry{"raw/b/1", 2}, Entry{"raw/b/2", 2}));
  EXPECT_EQ(files.size_of("raw"), 8);
  EXPECT_TRUE(files.exists("raw/b"));
  EXPECT_EQ(files.size("raw/b"), std::nullopt);
  files.remove("raw/b");
  files.remove_each({"raw/a", "raws/1"});
  EXPECT_THAT(files.walk("raw"), ElementsAre(Entry{"raw/bb/1", 2}));
}

TEST_F(StorageContract, WhatIsMissingIsEmptyUntilItIsRead) {
  EXPECT_FALSE(files.exists("none"));
  EXPECT_EQ(files.size("none"), std::nullopt);
  EXPECT_THAT(files.list("none"), IsEmpty());
  EXPECT_THAT(files.walk("none"), IsEmpty());
  files.remove("none/at/all");
  EXPECT_THAT(error_of([&] { std::ignore = files.read("none"); }), HasSubstr("/none"));
  EXPECT_THAT(error_of([&] { std::ignore = files.open_cached("none"); }), HasSubstr("/none"));
}

TEST_F(StorageContract, ACreatedFileCanBeReadBeforeAndAfterItsMove) {
  write("staging/run/1.parquet", "rows");
  EXPECT_EQ(text_of(files.open_cached("staging/run/1.parquet")), "rows");
  EXPECT_FALSE(elsewhere.exists("store/t/1.parquet"));
  files.move("staging/run/1.parquet", "store/t/1.parquet");
  files.sync_folder_of("store/t/1.parquet");
  EXPECT_THAT(elsewhere.walk("staging"), IsEmpty());
  for (const Storage* reader : {&files, &elsewhere})
    EXPECT_EQ(text_of(File(*reader->lend({{"store/t/1.parquet", 4}}).value().front(), File::Mode::read)), "rows");
}

TEST_F(StorageContract, AFileOfManyPartsAndLargerThanTheCacheComesBackWhole) {
  std::string bytes;
  for (int line = 0; bytes.size() < 24 << 20; ++line) bytes += std::string(1000, 'x') + std::to_string(line);
  write("raw/large.pack", bytes);
  files.finish("raw/large.pack");
  EXPECT_TRUE(text_of(elsewhere.open_cached("raw/large.pack")) == bytes);
}

TEST_F(StorageContract, LoansStayInPlaceWhateverElseIsRead) {
  for (const auto* name : {"a", "b", "c", "d"}) files.put(name, std::string(400'000, *name));
  const auto loans = files.lend({{"a", 400'000}, {"b", 400'000}}).value_or({});
  for (const auto* name : {"c", "d"}) EXPECT_EQ(Storage(files.root(), remote).open_cached(name).size(), 400'000);
  ASSERT_EQ(loans.size(), 2);
  EXPECT_EQ(text_of(File(*loans[0], File::Mode::read)).front(), 'a');
  EXPECT_EQ(text_of(File(*loans[1], File::Mode::read)).front(), 'b');
}

TEST_F(StorageContract, TheCacheLendsNoMoreThanItCanHold) {
  const Entry a{"a", 600'000};
  const Entry b{"b", 600'000};
  for (const auto& [name, size] : {a, b}) files.put(name, std::string(size, 'x'));
  const Storage neighbour(files.root(), remote);
  EXPECT_NE(files.lend({a, b}).has_value(), files.is_remote());
  auto loans = files.lend({a});
  EXPECT_NE(neighbour.lend({b}).has_value(), files.is_remote());
  loans.reset();
  EXPECT_TRUE(neighbour.lend({b}).has_value());
}

TEST_F(StorageContract, RefreshShowsWhatIsReallyStored) {
  files.put("file", "old");
  EXPECT_EQ(text_of(files.open_cached("file")), "old");
  elsewhere.put("file", "new");
  files.refresh("file");
  EXPECT_EQ(text_of(files.open_cached("file")), "new");
  elsewhere.remove("file");
  files.refresh("file");
  EXPECT_THAT(error_of([&] { std::ignore = files.open_cached("file"); }), HasSubstr("/file"));
}

TEST_F(StorageContract, OfThoseThatPutANewFileAtOnceOneSucceeds) {
  for (int round = 0; round < 20; ++round) {
    const auto name = fmt::format("_log/{}.json", round);
    std::vector<std::future<bool>> writers;
    writers.reserve(4);
    for (int writer = 0; writer < 4; ++writer)
      writers.push_back(
          std::async(std::launch::async, [&, writer] { return files.put_new(name, std::to_string(writer)); }));
    std::vector<std::string> winners;
    for (int writer = 0; writer < 4; ++writer) {
      if (writers[writer].get()) winners.push_back(std::to_string(writer));
    }
    EXPECT_THAT(winners, ElementsAre(text_of(elsewhere.open(name))));
  }
}

}  // namespace
}  // namespace headwater
