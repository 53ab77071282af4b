// Questions that check themselves.
