#include "core/engine/surveys.h"

#include "core/analysis/reduce.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/vector_maths.h"
#include "core/index/index_file.h"
#include "core/index/sample.h"
#include "core/table/cache_entry.h"

namespace milliard {
namespace {

constexpr int surveyVersion = 1;
/// A sample of a column of spectra would fill the memory.
constexpr std::size_t widestSampledCell = 128;

} // namespace

bool BlockExtents::looksSorted() const {
    Extent whole;
    for (const Extent& block : blocks) {
        whole.merge(block);
    }
    const auto isNarrow = [&](const Extent& block) { return block.values.size() < whole.values.size() / 4; };
    return 2 * std::ranges::count_if(blocks, isNarrow) > std::ssize(blocks);
}

Digest Surveys::sampleKey(const Table& table, std::size_t column) const {
    return table.fingerprint.with("sample")
        .with(surveyVersion)
        .with(m_shop.tuning.sampleRows)
        .with(table.info.rows)
        .with(column)
        .with(table.info.columns[column].revision);
}

Digest Surveys::extentsKey(const Table& table, const Step& number) const {
    return table.fingerprint.with("extents")
        .with(surveyVersion)
        .with(m_shop.tuning.shape.blockRows())
        .with(table.info.rows)
        .with(number.key)
        .with(maths::kernelIdentity());
}

std::optional<std::string> Surveys::load(const Table& table, const Digest& key) const {
    const bool mayExist = m_shop.tuning.preparation == Tuning::Preparation::Kept && m_shop.isLarge(table);
    return mayExist ? loadNote(key.hex() + ".survey") : std::nullopt;
}

void Surveys::store(const Digest& key, std::string_view bytes) {
    // A failure costs only a survey at the next opening.
    m_shop.scheduler.run(
        [key, bytes = std::string(bytes)](const Reply&, const Progress&) {
            storeNote(key.hex() + ".survey", bytes);
            return nullptr;
        },
        Reply::ofChore({}));
}

std::shared_ptr<const Column> Surveys::sampleOf(const Table& table, std::size_t column) {
    const Digest key = sampleKey(table, column);
    std::shared_ptr<const Column> values = m_shop.cache.find<const Column>(key);
    if (const std::optional<std::string> stored = values ? std::nullopt : load(table, key)) {
        SampleCollector collector(table.info.columns[column], {table.info.rows, m_shop.tuning.sampleRows});
        if (collector.restore(*stored)) {
            values = collector.column();
            m_shop.cache.insert(key, values, collector.bytes());
        }
    }
    return values;
}

std::shared_ptr<const Table> Surveys::sampleOf(const Table& table, std::span<const std::size_t> columns) {
    auto sample =
        std::make_shared<Table>(Table{{.rows = SamplePlan(table.info.rows, m_shop.tuning.sampleRows).size()}});
    sample->columns.resize(table.columns.size());
    for (const std::size_t column : columns) {
        sample->columns[column] = sampleOf(table, column);
        if (!sample->columns[column]) {
            return nullptr;
        }
    }
    return sample;
}

std::shared_ptr<const BlockExtents> Surveys::extentsOf(const Table& table, const Step& number) {
    const Digest key = extentsKey(table, number);
    std::shared_ptr<const BlockExtents> extents = m_shop.cache.find<const BlockExtents>(key);
    if (const std::optional<std::string> stored = extents ? std::nullopt : load(table, key)) {
        std::vector<Extent> blocks(stored->size() / sizeof(Extent));
        std::ranges::copy(*stored, reinterpret_cast<char*>(blocks.data()));
        extents = std::make_shared<BlockExtents>(BlockExtents{std::move(blocks)});
        m_shop.cache.insert(key, extents, stored->size());
    }
    return extents;
}

Reducer Surveys::sampler(const Table& table, std::size_t column) {
    const ColumnInfo& info = table.info.columns[column];
    const auto collector =
        std::make_shared<SampleCollector>(info, SamplePlan(table.info.rows, m_shop.tuning.sampleRows));
    return {
        [collector, step = compile(Expression::named(info.name), table.info)](Frame& frame, std::size_t /*worker*/) {
            collector->add(frame.range(), frame.evaluate(*step));
        },
        [this, collector, key = sampleKey(table, column), isText = info.type == DataType::String](double /*scale*/) {
            m_shop.cache.insert(key, collector->column(), collector->bytes());
            if (!isText) {
                store(key, collector->serialised());
            }
            return Result();
        }};
}

Reducer Surveys::measurer(const Table& table, const StepPtr& number) {
    const auto extents = std::make_shared<BlockExtents>();
    extents->blocks.resize(m_shop.tuning.shape.blocksIn(table.info.rows));
    return {[extents, values = toFloat(number), shape = m_shop.tuning.shape](Frame& frame, std::size_t /*worker*/) {
                const Reduction chunk = reduce(frame.evaluate(*values));
                extents->blocks[shape.blockOf(frame.range().first)].merge(
                    {chunk.range, chunk.moments.weight < static_cast<double>(frame.size())});
            },
            [this, extents, key = extentsKey(table, *number)](double /*scale*/) {
                const std::string_view bytes = bytesOf(std::span(extents->blocks));
                m_shop.cache.insert(key, extents, bytes.size());
                store(key, bytes);
                return Result();
            }};
}

void Surveys::start(const std::shared_ptr<const Table>& table, std::span<const std::size_t> columns,
                    std::span<const StepPtr> numbers, Lane lane, const std::stop_token& stop) {
    const auto launch = [&](const Digest& key, Reducer reducer) {
        m_running.insert(key);
        m_shop.scheduler.scan(
            {table,
             {},
             std::move(reducer),
             Reply::ofChore(stop, [this, key, stop](Answer::Status) { end(key, stop.stop_requested()); }),
             lane,
             true});
    };
    for (const std::size_t column : columns) {
        const ColumnInfo& info = table->info.columns[column];
        const Digest key = sampleKey(*table, column);
        if (!m_running.contains(key) && info.valuesPerRow() * byteSize(info.type) <= widestSampledCell &&
            !sampleOf(*table, column)) {
            launch(key, sampler(*table, column));
        }
    }
    for (const StepPtr& number : numbers) {
        if (const Digest key = extentsKey(*table, *number); !m_running.contains(key) && !extentsOf(*table, *number)) {
            launch(key, measurer(*table, number));
        }
    }
}

void Surveys::whenDone(const Digest& key, Listener listener) {
    if (m_running.empty()) {
        listener(false);
    } else {
        m_listeners[key] = std::move(listener);
    }
}

void Surveys::end(const Digest& key, bool isOrphaned) {
    m_wasAnyOrphaned |= isOrphaned;
    m_running.erase(key);
    if (m_running.empty()) {
        for (auto& [name, listener] : std::exchange(m_listeners, {})) {
            m_shop.scheduler.post(Lane::Search, Reply::ofChore({}),
                                  std::bind_front(std::move(listener), m_wasAnyOrphaned));
        }
        m_wasAnyOrphaned = false;
    }
}

} // namespace milliard
