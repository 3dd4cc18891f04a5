#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "job/capture.h"
#include "job/sink.h"

namespace headwater {

// What a job may ask while it says which units it wants.
class Planner {
 public:
  using Visitor = std::function<void(const Rows&)>;
  virtual ~Planner() = default;

  // --from, --to and `start`, resolved. It never ends after tomorrow, UTC.
  [[nodiscard]] virtual Days days() const = 0;
  // The only clock that a provider sees.
  [[nodiscard]] virtual Instant now() const = 0;

  virtual void want(Unit unit) = 0;

  // Visits the current rows of a table, a block at a time.
  virtual void rows(const Table& table, const Visitor& visit) = 0;
  // The same, but may leave out rows that this job has seen under the same settings and days, and rows outside `keys`.
  // The units it wanted then stay owed until they are done, so no hole is lost.
  virtual void new_rows(const Table& table, const Box& keys, const Visitor& visit) = 0;
  void new_rows(const Table& table, const Visitor& visit) { new_rows(table, Box(table), visit); }
  // Whether a row that `job` wrote for the unit `key` is this source's, and not of another that shares the table.
  virtual bool is_own(std::string_view job, std::string_view key) = 0;
  // Runs an earlier job of the same source first, unless it has collected something before.
  virtual void require(std::string_view job) = 0;
};

// A job's way to the network. Its errors end the task, and a job need not catch them.
class Session {
 public:
  virtual ~Session() = default;

  // Blocks for the budget, retries and the raw write, and returns only a reply that the service's judge delivered.
  // When a task was cut short, its calls are answered from raw for as long as they repeat the same requests.
  virtual Reply get(const Request& request) = 0;

  // The replies of the newest good capture of another job's unit, with no request. Empty if raw has none.
  virtual std::vector<Reply> stored(std::string_view job, std::string_view key) = 0;
};

// One kind of work of a provider. Immutable, and shared by threads.
class Job {
 public:
  struct Info {
    std::string name;
    int parser_version = 1;            // raise it when the same capture would give other rows
    std::vector<const Table*> tables;  // no other job writes these
    // With neither `start` nor --from: take all there is, or begin 30 days before the source's first run.
    bool whole_by_default = false;
    bool keys_are_links = false;  // each unit is a page on the web, and is fetched once
  };
  // The task and the request that an imported file stands for.
  struct Import {
    Task task;
    Request as_if;
  };
  struct File {
    std::string name;  // without its folder
    std::shared_ptr<const Body> body;
    Params options{};  // given on the command line
  };
  // Where the rows of one subject on one day would be.
  struct Probe {
    const Table* table;
    Box keys;
  };

  virtual ~Job() = default;

  [[nodiscard]] virtual Info info() const = 0;

  virtual void plan(Planner& planner) const = 0;

  // Groups what is still owed. By default each unit is a task.
  [[nodiscard]] virtual std::vector<Task> batch(std::vector<Unit> owed) const;

  // Returns the replies that count.
  virtual std::vector<Reply> fetch(const Task& task, Session& session) const = 0;

  // A large capture is parsed and committed in parts, in parallel and in bounded memory.
  [[nodiscard]] virtual std::size_t parts(const Capture& /*capture*/) const { return 1; }

  // A pure function of the capture and the source's settings: no network, clock, locale or catalog.
  virtual void parse(const Capture& capture, std::size_t part, Sink& sink) const = 0;

  // How long the publisher asks to be left alone between runs, as told by the cursors that `settle` left for its keys.
  // The scheduler waits for it; `run` does not.
  using CursorOf = std::function<std::string(const std::string& key)>;
  [[nodiscard]] virtual Duration asked_pause(const CursorOf& /*cursor_of*/) const { return {}; }

  // For `import`: is this file mine, and what does it stand for? Throws a usage error if it is but cannot tell.
  [[nodiscard]] virtual std::optional<Import> adopt(const File& /*file*/) const { return {}; }

  // For `document cat`: one document of the filing `id`, decoded or as plain text, from the replies of its unit.
  [[nodiscard]] virtual std::optional<Bytes> document(const std::vector<Reply>& /*replies*/, std::int64_t /*position*/,
                                                      bool /*as_text*/) const {
    return {};
  }

  // For `why SOURCE DATE KEY`, where the key names something inside a unit, such as a symbol in a day's file.
  [[nodiscard]] virtual std::optional<Probe> probe(const Unit& /*unit*/, Date /*day*/, Text /*subject*/) const {
    return {};
  }
};

}  // namespace headwater
