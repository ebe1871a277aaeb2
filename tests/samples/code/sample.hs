module Harbour.Crane where

import Data.List (sort)
import Harbour.Scales (weigh)

-- | Lifts crates onto a ship.
data Crane = Crane { reach :: Int, name :: String }
  deriving (Show)

data Shift = Early | Late

newtype Berth = Berth Int

type Manifest = [Crate]

class Hoist a where
  lower :: a -> a

instance Hoist Crane where
  lower crane = crane

maxLoad :: Int
maxLoad = 40

-- | Whether the crane can lift them all.
lift :: Crane -> [Crate] -> Bool
lift _ [] = True
lift crane (crate : rest) = weigh crate < limit && lift crane rest -- weigh
  where
    limit = length "weigh"

moor berth = berth
