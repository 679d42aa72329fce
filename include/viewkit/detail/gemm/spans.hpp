// A reproducible product with more terms than its kernels can add up: its spans of k become a
// batch of their own, whose sums go to workspace.
#pragma once

#include <viewkit/detail/backend/backend.hpp>
#include <viewkit/detail/gemm/pieces.hpp>

namespace viewkit::detail {

/// Cuts a batch, or its one C, into pieces that have room for so many partial sums of each entry.
template <class T, class Visit>
void for_each_piece(const GemmBatch<T>& batch, Index spans, const Visit& visit) {
  const auto bytes_of = [&](const GemmBatch<T>& piece) {
    return spans * piece.count() * piece.first.m() * piece.first.n() * Index{sizeof(T)};
  };
  for_each_piece(batch, most_partial_bytes, bytes_of, visit);
}

/// One work item finishes one entry of C.
template <class T>
struct AddSpansKernel {
  GemmBatch<T> batch;
  PartialSums<T> partials;
  Index together;  ///< The problems whose partial sums are interleaved.

  KOKKOS_INLINE_FUNCTION void operator()(Index entry) const {
    const Index n = batch.first.n(), area = batch.first.m() * n, place = entry / together % area;
    T sum[1];
    partials.add_up(entry, 1, sum);
    batch[entry / together / area + entry % together].store(place / n, place % n, sum[0]);
  }
};

/// `multiply` takes batches with at most `span` terms, which are those of a chain or of a group.
template <class Exec, class T, class Multiply>
void multiply_in_spans(const Exec& exec, const char* label, const GemmBatch<T>& batch, Index span,
                       const Multiply& multiply) {
  const Index k = batch.first.k(), spans = divide_up(k, span), whole = k / span;
  if (spans <= 1) return multiply(batch);

  for_each_piece(batch, spans, [&](const GemmBatch<T>& piece) {
    const Index area = piece.first.m() * piece.first.n(), entries = piece.count() * area;
    const Index together = piece.is_interleaved() ? piece.count() : 1;
    const Workspace workspace(exec, spans * entries * sizeof(T));
    T* const partials = workspace.template data<T>();

    const auto from_span = [&](Index first) {
      GemmBatch<T> part{
          piece.first.terms(first * span, span).product_into(partials + first * entries),
          piece.axes};
      part.first.c.row_stride *= together;
      part.first.c.column_stride *= together;
      Index step = together > 1 ? 1 : area;
      for (int d = 0; d < part.axes.rank; step *= part.axes.at[d++].extent)
        part.axes.at[d].step.out = step;
      return part;
    };
    GemmBatch<T> all = from_span(0);
    all.axes.at[piece.count() == 1 ? 0 : all.axes.rank++] = {
        whole, {span * all.first.a.column_stride, span * all.first.b.row_stride, entries}};
    multiply(all.with_telling_strides());
    if (whole < spans) multiply(from_span(whole).with_telling_strides());

    launch_range(
        exec, label, entries,
        AddSpansKernel<T>{piece, {partials, entries, spans, group_terms<T> / span}, together});
  });
}

}  // namespace viewkit::detail
