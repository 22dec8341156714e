#include "training/checkpoints.h"

#include "training/checkpoint_file.h"

#include <ranges>

namespace kindling::training {

std::string Checkpoints::save(std::int64_t step, const StateDict &state) const
{
    std::ostringstream name;
    name << "step-" << std::setfill('0') << std::setw(9) << step << ".pt";
    state.insert_or_assign("step", step);
    std::filesystem::create_directories(m_folder);
    writeCheckpointFile(m_folder / name.str(), state);

    const auto files = newestFirst();
    for (const auto &old : files | std::views::drop(2))
        std::filesystem::remove(old);
    return name.str();
}

std::optional<StateDict> Checkpoints::loadLatest(const std::function<void(const std::string &)> &warn) const
{
    for (const auto &file : newestFirst()) {
        try {
            return readCheckpointFile(file);
        } catch (const std::runtime_error &error) {
            warn("The checkpoint " + file.filename().string() + " is damaged (" + error.what()
                 + "), and was set aside.");
            std::filesystem::rename(file, file.string() + ".damaged");
        }
    }
    return std::nullopt;
}

std::vector<std::filesystem::path> Checkpoints::newestFirst() const
{
    std::vector<std::filesystem::path> files;
    std::error_code noFolderYet;
    for (const auto &entry : std::filesystem::directory_iterator(m_folder, noFolderYet)) {
        if (entry.path().extension() == ".pt" && entry.path().stem().string().starts_with("step-"))
            files.push_back(entry.path());
    }
    std::ranges::sort(files, std::greater());
    return files;
}

} // namespace kindling::training
