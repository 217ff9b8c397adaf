#include "core/aggregate/buckets.h"

#include "core/aggregate/word_kernels.h"

namespace milliard::aggregate {

Buckets::Buckets(RecordShape shape, std::size_t count, Word seed)
    : m_shape(std::move(shape)), m_count(count), m_stride(m_shape.bucketWords()), m_seed(finishHash(seed + 1)),
      m_words(count * m_stride, Scratch(0), Scratch::Place::Memory) {
    clear();
}

void Buckets::locate(const RecordSpan& batch, Word** homes) const {
    hashToBuckets(batch, m_shape.key, m_seed, words(), static_cast<std::uint32_t>(m_count),
                  static_cast<std::uint32_t>(m_stride), homes);
}

void Buckets::list(Records& to, const std::function<void()>& onBatch) const {
    const std::size_t keyWords = m_shape.key.size();
    for (const Word* bucket = words(); bucket != words() + m_words.size(); bucket += m_stride) {
        if (bucket[keyWords] == 0) {
            continue;
        }
        for (std::size_t word = 0; word < m_stride; ++word) {
            *to.endOf(word < keyWords ? m_shape.key[word].column : m_shape.countColumn + word - keyWords) =
                bucket[word];
        }
        to.grow(1);
        if (to.size() == batchSize) {
            onBatch();
        }
    }
}

void Buckets::clear() {
    std::ranges::fill(m_words.writable(), 0);
}

} // namespace milliard::aggregate
