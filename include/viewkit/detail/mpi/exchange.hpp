// How ranks join their partial results, and tell each other their errors: in one MPI_Allreduce of
// host memory.
#pragma once

#include <mpi.h>

#include <climits>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include <viewkit/detail/backend/backend.hpp>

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
  }

  const char* function() const { return function_; }
  MPI_Comm comm() const { return comm_; }
  int rank() const { return rank_; }

  /// Each rank sets `count` Parts by compute(parts). They are joined one by one, in rank order, by
  /// join(earlier, later) into `earlier`, and every rank gets use(parts). If `compute` throws on
  /// any rank, this throws the first such rank's message on all.
  template <class Part, class Compute, class Join, class Use>
  auto join_each(Index count, const Compute& compute, const Join& join, const Use& use) const {
    static_assert(std::is_trivially_destructible_v<Part>);
    // The parts, and then the first rank that has failed.
    const Index parts_bytes = count * Index{sizeof(Part)};
    const Index bytes = parts_bytes + Index{sizeof(int)};
    if (bytes > INT_MAX) fail(function_, count, " results are more than one message can hold");
    const Workspace letter(Kokkos::DefaultHostExecutionSpace(), bytes);
    Part* const parts = letter.template data<Part>();
    std::uninitialized_value_construct_n(parts, count);

    std::string message;
    int failed = nobody;
    try {
      compute(parts);
    } catch (const std::exception& error) {
      message = error.what();
      failed = rank_;
    }
    store(letter.template data<char>(parts_bytes), failed);

    all_reduce(parts, static_cast<int>(bytes), [&](const char* earlier, char* later) {
      const int first = lesser(load<int>(earlier + parts_bytes), load<int>(later + parts_bytes));
      store(later + parts_bytes, first);
      for (Index at = 0; at < parts_bytes && first == nobody; at += sizeof(Part)) {
        Part joined = load<Part>(earlier + at);
        join(joined, load<Part>(later + at));
        store(later + at, joined);
      }
    });

    failed = load<int>(letter.template data<char>(parts_bytes));
    if (failed != nobody) {
      broadcast(message, failed);
      throw Error(message + " (on rank " + std::to_string(failed) + ")");
    }
    return use(parts);
  }

  /// The same for the one Part that `compute()` returns.
  template <class Compute, class Join>
  auto join_one(const Compute& compute, const Join& join) const {
    using Part = decltype(compute());
    return join_each<Part>(
        1, [&](Part* part) { *part = compute(); }, join, [](const Part* part) { return *part; });
  }

  /// Runs `step` on each rank, and throws on all if it does on any.
  template <class Step>
  void agree(const Step& step) const {
    join_each<char>(0, [&](char*) { step(); }, [](char&, char) {}, [](char*) {});
  }

  /// Over the ranks before this one.
  Index sum_before(Index own) const {
    Index sum = 0;
    check(MPI_Scan(&own, &sum, 1, MPI_INT64_T, MPI_SUM, comm_));
    return sum - own;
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

  static std::string text_of(int status) {
    char text[MPI_MAX_ERROR_STRING] = {};
    int length = 0;
    MPI_Error_string(status, text, &length);
    return text;
  }

 private:
  using JoinLetters = std::function<void(const char* earlier, char* later)>;

  static constexpr int nobody = INT_MAX;

  // MPI's own buffers have the alignment of bytes.
  template <class Plain>
  static Plain load(const char* address) {
    Plain value;
    std::memcpy(static_cast<void*>(&value), address, sizeof(Plain));
    return value;
  }
  template <class Plain>
  static void store(char* address, const Plain& value) {
    std::memcpy(address, static_cast<const void*>(&value), sizeof(Plain));
  }

  /// A letter is one element, so MPI never cuts it. An operation has no state but its datatype, so
  /// `join` is an attribute of that.
  void all_reduce(void* letter, int bytes, JoinLetters join) const {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Op operation = MPI_OP_NULL;
    check(MPI_Type_contiguous(bytes, MPI_BYTE, &type));
    check(MPI_Type_commit(&type));
    check(MPI_Type_set_attr(type, attribute_key(), &join));
    check(MPI_Op_create(&apply, /*commute=*/0, &operation));
    const int status = MPI_Allreduce(MPI_IN_PLACE, letter, 1, type, operation, comm_);
    MPI_Op_free(&operation);
    MPI_Type_free(&type);
    check(status);
  }

  static void apply(void* earlier, void* later, int* count, MPI_Datatype* type) {
    JoinLetters* join = nullptr;
    int is_found = 0;
    MPI_Type_get_attr(*type, attribute_key(), static_cast<void*>(&join), &is_found);
    if (*count == 1) (*join)(static_cast<const char*>(earlier), static_cast<char*>(later));
  }

  static int attribute_key() {
    static const int key = [] {
      int created = MPI_KEYVAL_INVALID;
      MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &created, nullptr);
      return created;
    }();
    return key;
  }

  void check(int status) const {
    if (status != MPI_SUCCESS) fail(function_, "MPI reports: ", text_of(status));
  }

  const char* function_;
  MPI_Comm comm_;
  int rank_ = 0;
};

}  // namespace viewkit::detail
