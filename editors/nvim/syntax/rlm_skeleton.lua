vim.cmd([[
  syntax match rlmRange / # L\d\+\(-\d\+\)\?/ nextgroup=rlmNote
  syntax match rlmNote /.*/ contained
  highlight default link rlmRange Number
  highlight default link rlmNote Comment
]])
