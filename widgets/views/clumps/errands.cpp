#include "widgets/views/clumps/errands.h"

namespace milliard {

void Errands::start(const QString& label, Tasks::Work work) {
    m_tasks.start(label, [work = std::move(work), dropped = m_wanted.get_token()](const Progress& progress) {
        std::stop_source either;
        const auto stop = [&either] { either.request_stop(); };
        const std::stop_callback onCancel(progress.stopToken(), stop);
        const std::stop_callback onDrop(dropped, stop);
        Tasks::Sequel sequel;
        try {
            sequel = work(Progress(either.get_token(), [&progress](double done) { progress.tell(done); }));
        } catch (const std::exception&) {
            if (!dropped.stop_requested()) {
                throw;
            }
        }
        return [sequel, dropped] {
            if (!dropped.stop_requested()) {
                sequel();
            }
        };
    });
}

} // namespace milliard
