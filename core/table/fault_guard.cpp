#include "core/table/fault_guard.h"

#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace milliard {

/// The signal handler can take no lock, so slots form a list that only grows, and are reused.
struct FaultGuard::Slot {
    std::atomic<const char*> begin = nullptr;
    std::atomic<std::size_t> size = 0;
    std::atomic<bool> faulted = false;
    std::atomic<bool> taken = true;
    Slot* next = nullptr;
};

namespace {

std::atomic<FaultGuard::Slot*> firstSlot = nullptr;
struct sigaction previousAction;

void onBusError(int signal, siginfo_t* details, void* /*context*/) {
    const auto* address = static_cast<const char*>(details->si_addr);
    for (FaultGuard::Slot* slot = firstSlot; slot != nullptr; slot = slot->next) {
        const char* begin = slot->begin;
        const std::size_t size = slot->size;
        if (begin == nullptr || address < begin || address >= begin + size || slot->begin != begin) {
            continue;
        }
        slot->faulted = true;
        constexpr int zeros = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
        if (::mmap(const_cast<char*>(begin), size, PROT_READ, zeros, -1, 0) != MAP_FAILED) {
            return;
        }
    }
    ::sigaction(signal, &previousAction, nullptr);
    ::raise(signal);
}

void installHandler() {
    struct sigaction action{};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(SIGBUS, &action, &previousAction);
}

FaultGuard::Slot* takeSlot() {
    for (FaultGuard::Slot* slot = firstSlot; slot != nullptr; slot = slot->next) {
        if (!slot->taken.exchange(true)) {
            return slot;
        }
    }
    auto* slot = new FaultGuard::Slot{.next = firstSlot};
    while (!firstSlot.compare_exchange_weak(slot->next, slot)) {
    }
    return slot;
}

} // namespace

FaultGuard::FaultGuard(std::string_view mapping) : m_slot(takeSlot()) {
    static std::once_flag installed;
    std::call_once(installed, installHandler);
    m_slot->faulted = false;
    m_slot->size = mapping.size();
    m_slot->begin = mapping.data();
}

FaultGuard::~FaultGuard() {
    m_slot->begin = nullptr;
    m_slot->taken = false;
}

bool FaultGuard::hasFaulted() const {
    return m_slot->faulted;
}

} // namespace milliard
