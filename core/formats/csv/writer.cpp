#include "core/base/text.h"
#include "core/formats/astropy_yaml.h"
#include "core/formats/csv/csv.h"
#include "core/formats/csv/row_text.h"
#include "core/formats/csv/sidecar.h"
#include "core/formats/survey.h"

#include <algorithm>

namespace milliard::csv {
namespace {

/// Some rows, cut into blocks that are each worth a task.
class RowBlocks {
public:
    RowBlocks(std::size_t rows, std::span<const Chunk> chunks) : m_rows(rows) {
        constexpr std::size_t valuesPerBlock = 8192;
        std::size_t values = 0;
        for (const Chunk& chunk : chunks) {
            values += chunk.size;
        }
        m_count = std::min(rows, values / valuesPerBlock + 1);
    }

    std::size_t count() const { return m_count; }
    std::size_t firstRow(std::size_t block) const { return block * m_rows / m_count; }

private:
    std::size_t m_rows;
    std::size_t m_count;
};

std::vector<std::size_t> measureColumns(const RowSource& rows, const RowText& text, const Executor& executor,
                                        const Progress& progress) {
    std::vector widths(executor.workers(), std::vector<std::size_t>(text.columns().size()));
    const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
        const RowBlocks blocks(count, chunks);
        executor.forEach(blocks.count(), [&](std::size_t block, std::size_t worker) {
            for (std::size_t row = blocks.firstRow(block); row < blocks.firstRow(block + 1); ++row) {
                text.measure(chunks, row, widths[worker]);
            }
        });
    };
    readAllColumns(rows, consume, progress);
    for (const std::vector<std::size_t>& found : widths) {
        std::ranges::transform(found, widths[0], widths[0].begin(), std::ranges::max);
    }
    return widths[0];
}

void writeRows(const RowSource& rows, const RowText& text, OutputFile& file, const Executor& executor,
               const Progress& progress) {
    std::vector<std::string> texts;
    std::string pending;
    const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
        const RowBlocks blocks(count, chunks);
        texts.resize(blocks.count());
        executor.forEach(blocks.count(), [&](std::size_t block, std::size_t /*worker*/) {
            // Moved out, because neighbouring strings share a cache line.
            std::string lines = std::move(texts[block]);
            lines.clear();
            for (std::size_t row = blocks.firstRow(block); row < blocks.firstRow(block + 1); ++row) {
                text.appendRow(lines, chunks, row);
            }
            texts[block] = std::move(lines);
        });
        for (const std::string& lines : texts) {
            if (pending += lines; pending.size() >= std::size_t{1} << 20) {
                file.append(pending);
                pending.clear();
            }
        }
    };
    readAllColumns(rows, consume, progress);
    file.append(pending);
}

std::string ecsvHeader(const TableInfo& table) {
    std::string header = "# %ECSV 1.0\n# ---\n";
    const std::string yaml = composeAstropyYaml(table);
    for (std::string_view rest = yaml; !rest.empty();) {
        header += fmt::format("# {}\n", takeUntil(rest, '\n'));
    }
    return header;
}

class TextWriter : public Writer {
public:
    TextWriter(FormatInfo info, Dialect dialect) : m_info(std::move(info)), m_dialect(std::move(dialect)) {}

    FormatInfo info() const override { return m_info; }

    void write(const RowSource& rows, OutputFile& file, const Executor& executor,
               const Progress& progress) const override {
        RowText text(rows.info(), m_dialect);
        const bool isAligned = m_dialect.separator == ' ';
        if (isAligned) {
            text.alignTo(measureColumns(rows, text, executor, progress.part(0, 0.5)));
        }
        file.append((m_dialect.isEcsv ? ecsvHeader(rows.info()) : "") + text.names());
        writeRows(rows, text, file, executor, progress.part(isAligned ? 0.5 : 0, 1));
        if (!file.path().empty() && !isAligned && !m_dialect.isEcsv) {
            writeSidecar(file.destination(), file.appendedBytes(),
                         {.columns = text.columns(), .description = rows.info().description}, m_dialect.separator);
        }
    }

private:
    FormatInfo m_info;
    Dialect m_dialect;
};

} // namespace

std::vector<std::shared_ptr<const Writer>> makeWriters() {
    return {std::make_shared<TextWriter>(FormatInfo{"CSV", {".csv"}}, Dialect{','}),
            std::make_shared<TextWriter>(FormatInfo{"TSV", {".tsv"}}, Dialect{'\t'}),
            std::make_shared<TextWriter>(FormatInfo{"ECSV", {".ecsv"}}, Dialect{',', true}),
            std::make_shared<TextWriter>(FormatInfo{"Aligned text", {".txt"}}, Dialect{' '})};
}

} // namespace milliard::csv
