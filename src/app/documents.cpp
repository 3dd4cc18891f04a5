#include "app/documents.h"

#include "base/strings.h"
#include "pipeline/task_session.h"

namespace headwater::app {

Bytes document(Project& project, const std::string& id, std::int64_t position, bool as_text) {
  const Workspace& workspace = project.open();
  for (const auto& source : workspace.sources) {
    const auto of_event = fmt::format("{}:", source.provider->name);
    const auto key = id.substr(id.starts_with(of_event) ? of_event.size() : 0);
    for (const auto& job : source.jobs) {
      const auto replies = stored_replies(workspace, {source.name, job->info().name}, key);
      if (replies.empty()) continue;
      if (auto found = job->document(replies, position, as_text)) return *std::move(found);
    }
  }
  throw Error(ErrorKind::usage, "raw holds no filing {}", excerpt(id))
      .with_hint("check the id; if the filing was pruned, `run --refetch` for its day fetches it again");
}

}  // namespace headwater::app
