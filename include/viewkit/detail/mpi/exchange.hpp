// How ranks tell each other their small partial results, and their errors. Only host memory is
// sent.
#pragma once

#include <mpi.h>

#include <exception>
#include <string>
#include <type_traits>
#include <vector>

#include <viewkit/detail/core/fail.hpp>

namespace viewkit::detail {

/// The collective steps of one call. Every rank makes the same ones, whatever goes wrong locally.
class Exchange {
 public:
  Exchange(const char* function, MPI_Comm comm) : function_(function), comm_(comm) {
    int started = 0;
    int finished = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    if (!started || finished) fail(function, "must be called between MPI_Init and MPI_Finalize");
    if (comm == MPI_COMM_NULL) fail(function, "comm must not be MPI_COMM_NULL");
    int is_inter = 0;
    check(MPI_Comm_test_inter(comm, &is_inter));
    if (is_inter) fail(function, "comm must not be an intercommunicator");
    check(MPI_Comm_rank(comm, &rank_));
    check(MPI_Comm_size(comm, &size_));
  }

  int rank() const { return rank_; }

  /// What `compute()` returns on each rank, in rank order. If it throws on any, this throws the
  /// first such rank's message on all.
  template <class Compute>
  auto gather(const Compute& compute) const {
    using Part = decltype(compute());
    struct Letter {
      Part part;
      bool failed;
    };
    static_assert(std::is_trivially_destructible_v<Letter>);
    Letter mine{};
    std::string message;
    try {
      mine.part = compute();
    } catch (const std::exception& error) {
      mine.failed = true;
      message = error.what();
    }
    std::vector<Letter> letters(size_);
    check(MPI_Allgather(&mine, sizeof(Letter), MPI_BYTE, letters.data(), sizeof(Letter), MPI_BYTE,
                        comm_));

    std::vector<Part> parts;
    parts.reserve(size_);
    for (int rank = 0; rank < size_; ++rank) {
      if (letters[rank].failed) {
        broadcast(message, rank);
        throw Error(message + " (on rank " + std::to_string(rank) + ")");
      }
      parts.push_back(letters[rank].part);
    }
    return parts;
  }

  template <class Plain>
  void broadcast(Plain& value, int root) const {
    static_assert(std::is_trivially_copyable_v<Plain>);
    check(MPI_Bcast(&value, sizeof(Plain), MPI_BYTE, root, comm_));
  }

  void broadcast(std::string& text, int root) const {
    auto length = static_cast<int>(text.size());
    broadcast(length, root);
    text.resize(length);
    check(MPI_Bcast(text.data(), length, MPI_CHAR, root, comm_));
  }

 private:
  void check(int status) const {
    if (status == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING] = {};
    int length = 0;
    MPI_Error_string(status, text, &length);
    fail(function_, "MPI reports: ", text);
  }

  const char* function_;
  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace viewkit::detail
