/* A board that runs from flash may have a file of this name, which lists the code that is to be
   copied to RAM at boot, and run there. This one, for all other boards, lists none. */
